import { asArray, asCount, asObject, asString, isObject, type JsonObject } from '../../../support/json';
import { type BlockDraft, resultBlock, textBlocks } from '../../../wire/blocks';
import { chatToolCalls } from '../../../wire/read/chat';
import { apiCall } from '../../../wire/usage';
import type { Conversation } from './conversation';

/** The two records that our extractor makes from a conversation's `base_state.json`. */
export const DETAILS_KIND = 'ConversationDetails';
export const USAGE_KIND = 'TokenUsage';

const OWN_KINDS = new Set<unknown>([
  'SystemPromptEvent',
  'MessageEvent',
  'ActionEvent',
  'ObservationEvent',
  DETAILS_KIND,
]);
const BOOKKEEPING = new Set<unknown>([
  'CondensationRequest',
  'CondensationSummaryEvent',
  'ConversationStateUpdateEvent',
  'ConversationErrorEvent',
  'HookExecutionEvent',
  'InterruptEvent',
  'LLMCompletionLogEvent',
  'PauseEvent',
  'StreamingDeltaEvent',
  'TokenEvent',
]);

export function isSdkEvent(record: unknown): boolean {
  return isObject(record) && OWN_KINDS.has(record.kind) && 'id' in record;
}

/** Returns false for a kind that we do not know. */
export function readSdkEvent(conversation: Conversation, event: JsonObject): boolean {
  switch (event.kind) {
    case 'SystemPromptEvent': {
      const prompt = [event.system_prompt, event.dynamic_context].filter(Boolean);
      conversation.add({ role: 'system', blocks: textBlocks('system', prompt) });
      return true;
    }
    case 'MessageEvent':
      readMessage(conversation, event);
      return true;
    case 'ActionEvent': {
      const call = isObject(event.tool_call)
        ? event.tool_call
        : { name: event.tool_name, arguments: event.action };
      const calls = chatToolCalls({ tool_calls: [{ id: event.tool_call_id, ...call }] });
      conversation.respond(asString(event.llm_response_id), spoken(event, event.thought), calls);
      return true;
    }
    case 'ObservationEvent':
    case 'AgentErrorEvent':
    case 'UserRejectObservation':
      conversation.add({ role: 'tool', blocks: [toolResult(event)] });
      return true;
    case 'Condensation':
      conversation.condense(event);
      return true;
    case DETAILS_KIND:
      conversation.writer.describe({
        model: asString(event.model),
        project: asString(event.directory),
        limitTokens: asCount(event.max_input_tokens) || undefined,
      });
      return true;
    case USAGE_KIND:
      conversation.measure(asString(event.response_id) ?? '', apiCall(event, event.model));
      return true;
    default:
      return BOOKKEEPING.has(event.kind);
  }
}

function readMessage(conversation: Conversation, event: JsonObject): void {
  const message = asObject(event.llm_message);
  if (message.role === 'assistant') {
    conversation.respond(asString(event.llm_response_id), spoken(message, message.content), []);
    return;
  }
  const said = textBlocks(event.source === 'user' ? 'prompt' : 'injected', message.content);
  conversation.add({ role: 'user', blocks: [...said, ...textBlocks('injected', event.extended_content)] });
}

function spoken(fields: JsonObject, content: unknown): BlockDraft[] {
  const thoughts = asArray(fields.thinking_blocks).flatMap(
    (block) => asString(asObject(block).thinking) ?? [],
  );
  return [...textBlocks('thinking', fields.reasoning_content || thoughts), ...textBlocks('reply', content)];
}

function toolResult(event: JsonObject): BlockDraft {
  const observation = asObject(event.observation);
  const content = observation.content ?? observation.output ?? event.observation;
  const isError = event.kind !== 'ObservationEvent' || observation.is_error === true;
  return resultBlock(
    event.tool_name,
    event.tool_call_id,
    content ?? event.error ?? event.rejection_reason,
    isError,
  );
}
