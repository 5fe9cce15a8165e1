import { asArray, asCount, asObject, asString, isObject, type JsonObject } from '../../../support/json';
import { callBlock, resultBlock, textBlocks } from '../../../wire/blocks';
import { chatToolCalls } from '../../../wire/read/chat';
import { apiCall } from '../../../wire/usage';
import type { Conversation } from './conversation';

const UNSENT_ACTIONS = new Set<unknown>(['change_agent_state', 'null', 'recall', 'condensation_request']);
const UNSENT_OBSERVATIONS = new Set<unknown>(['agent_state_changed', 'null']);
const SPENT_KEY = 'spent-prompt-tokens';
const UNKNOWN = -1;

export function isLegacyEvent(record: unknown): boolean {
  if (!isObject(record) || typeof record.source !== 'string') return false;
  return (
    (typeof record.action === 'string' && 'args' in record) ||
    (typeof record.observation === 'string' && 'id' in record)
  );
}

export function readLegacyEvent(conversation: Conversation, event: JsonObject): void {
  const args = asObject(event.args);
  if (typeof event.action !== 'string') readObservation(conversation, event);
  else if (event.action === 'system') {
    conversation.writer.describe({ agentVersion: asString(args.openhands_version) });
    conversation.add({ role: 'system', blocks: textBlocks('system', args.content) });
  } else if (event.action === 'condensation') {
    conversation.condense(args);
    // The summarizer's own call is in the next total.
    conversation.writer.remember(SPENT_KEY, UNKNOWN);
  } else if (event.source === 'agent' && (event.tool_call_metadata || !UNSENT_ACTIONS.has(event.action))) {
    readResponse(conversation, event);
  } else if (event.action === 'message') {
    const images = asArray(args.image_urls).map(() => ({ type: 'image' }));
    conversation.add({ role: 'user', blocks: textBlocks('prompt', [args.content ?? '', ...images]) });
  } else if (typeof args.command === 'string') {
    conversation.add({ role: 'user', blocks: textBlocks('injected', args.command) });
  }
}

function readResponse(conversation: Conversation, event: JsonObject): void {
  const { writer } = conversation;
  const { thought, ...args } = asObject(event.args);
  const metadata = asObject(event.tool_call_metadata);
  const response = asObject(metadata.model_response);
  const message = asObject(asObject(asArray(response.choices)[0]).message);
  const callId = callIdOf(event, event.id);
  const tool = asString(metadata.function_name) ?? event.action;
  const call = chatToolCalls(message).find((it) => it.callId === callId) ?? callBlock(tool, callId, args);
  const isReply = event.action === 'message';
  const opening = [
    ...textBlocks('thinking', message.reasoning_content),
    ...textBlocks('reply', isReply ? args.content : message.content || thought),
  ];
  const step = conversation.respond(asString(response.id), opening, isReply ? [] : [call]);
  const usage = apiCall(response.usage, response.model);
  writer.describe({ model: usage.model ?? undefined });
  // `llm_metrics` is a running total, so a call without usage of its own is the difference.
  const spent = asCount(asObject(asObject(event.llm_metrics).accumulated_token_usage).prompt_tokens);
  const before = writer.recall(SPENT_KEY) ?? 0;
  const difference = spent === null || before === UNKNOWN ? 0 : Math.max(0, spent - before);
  writer.remember(SPENT_KEY, spent ?? UNKNOWN);
  writer.recordCall(step, { ...usage, contextTokens: usage.contextTokens || difference });
}

function readObservation(conversation: Conversation, event: JsonObject): void {
  if (UNSENT_OBSERVATIONS.has(event.observation)) return;
  const extras = asObject(event.extras);
  const cause = conversation.stepOf(event.cause);
  const answersAgent = cause !== undefined && conversation.writer.readStep(cause).type === 'assistant';
  if (answersAgent || isObject(event.tool_call_metadata)) {
    const isError = event.observation === 'error' || event.success === false;
    const block = resultBlock(null, callIdOf(event, event.cause), event.content, isError);
    conversation.add({ role: 'tool', blocks: [block] });
    return;
  }
  const recalled = [
    extras.repo_instructions,
    ...asArray(extras.microagent_knowledge).map((it) => asObject(it).content),
  ];
  const blocks = textBlocks('injected', [event.content, ...recalled].filter(Boolean));
  if (blocks.length > 0) conversation.add({ role: 'user', blocks });
}

function callIdOf(event: JsonObject, actionId: unknown): string {
  return asString(asObject(event.tool_call_metadata).tool_call_id) ?? `event-${asCount(actionId)}`;
}
