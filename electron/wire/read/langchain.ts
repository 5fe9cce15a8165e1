import type { BlockKind } from '../../../shared/model/content';
import type { ModelCall } from '../../../shared/model/step';
import { asArray, asCount, asObject, asString, isObject, type JsonObject } from '../../support/json';
import {
  type BlockDraft,
  callBlock,
  type Message,
  resultBlock,
  speakerOf,
  splitResults,
  textBlocks,
} from '../blocks';
import { apiCall } from '../usage';
import { anthropicBlocks } from './anthropic';
import { chatToolCalls, hasSubstance } from './chat';
import { reasoningBlock, withPlainMedia } from './parts';
import { responseItem } from './responses';

/** A message's class, such as `AIMessageChunk`, or its `type`, such as `ai`. */
const MESSAGE_NAME = /^(human|ai|system|tool|function|chat|generic|remove)(?:Message(?:Chunk)?)?$/i;
const ROLES = new Map<unknown, string>([
  ['human', 'user'],
  ['ai', 'assistant'],
  ['function', 'tool'],
]);

/** A response can carry its own usage. */
export interface MeasuredMessage extends Message {
  call?: ModelCall;
}

/** Null for anything but a message as LangChain serializes it, in JavaScript or in Python. */
export function langChainMessages(value: JsonObject): MeasuredMessage[] | null {
  const [name, fields] = unwrap(value);
  const type = MESSAGE_NAME.exec(asString(name) ?? '')?.[1]?.toLowerCase();
  if (!type || !isObject(fields)) return null;
  if (type === 'remove') return [];
  const named = type === 'chat' || type === 'generic' ? fields.role : type;
  const role = ROLES.get(named) ?? named;
  if (role === 'tool') return [{ role, blocks: [toolResult(fields)] }];
  const [speaker, plainKind] = speakerOf(role) ?? ['user', 'prompt'];
  const extra = asObject(fields.additional_kwargs);
  const kind = extra.lc_source === 'summarization' ? 'summary' : plainKind;
  const said = partsOf(fields)
    .flatMap((part) => partBlocks(part, kind))
    .filter(hasSubstance);
  if (speaker !== 'assistant') return splitResults({ role: speaker, blocks: said });
  // A call can stand three times: parsed, as the provider sent it, and in the content.
  const parsed = [...asArray(fields.tool_calls), ...asArray(fields.invalid_tool_calls)];
  const calls = chatToolCalls(parsed.length > 0 ? { tool_calls: parsed } : extra);
  const isRepeat = (block: BlockDraft): boolean =>
    block.kind === 'tool-call' && calls.some(({ callId }) => callId === block.callId);
  const thought = said.some((block) => block.kind === 'thinking') ? undefined : extra.reasoning_content;
  const blocks = [...textBlocks('thinking', thought), ...said.filter((block) => !isRepeat(block)), ...calls];
  return [{ role: speaker, blocks, call: modelCall(fields) }];
}

/** The shapes of `toJSON` and `dumpd`, of a stored history, and of `model_dump`. */
function unwrap(value: JsonObject): [name: unknown, fields: unknown] {
  if (value.type === 'constructor' && 'lc' in value) return [asArray(value.id).at(-1), value.kwargs];
  if (contentOf(asObject(value.data)) !== undefined) return [value.type, value.data];
  // Other logs have records of the types `system` and `tool` too.
  const isOwn = ROLES.has(value.type) || 'additional_kwargs' in value || 'tool_call_id' in value;
  const hasOwnRole = value.role === undefined || value.type === 'chat' || value.type === 'generic';
  return [value.type, isOwn && hasOwnRole && 'content' in value ? value : null];
}

function contentOf(fields: JsonObject): unknown {
  return fields.content ?? fields.content_blocks ?? fields.contentBlocks;
}

function partsOf(fields: JsonObject): unknown[] {
  return [contentOf(fields) ?? []].flat();
}

/** Content has LangChain's standard blocks, or the provider's own. */
function partBlocks(value: unknown, textKind: BlockKind): BlockDraft[] {
  const part = asObject(value);
  switch (part.type) {
    case 'reasoning':
      return 'summary' in part ? (responseItem(part)?.blocks ?? []) : [reasoningBlock(part.reasoning)];
    case 'function_call':
    case 'custom_tool_call':
      return responseItem(part)?.blocks ?? [];
    case 'tool_call':
    case 'invalid_tool_call':
    case 'server_tool_call':
      return [callBlock(part.name, part.id, part.args, part.type === 'server_tool_call')];
    case 'server_tool_result':
    case 'server_tool_call_result':
      return [{ ...resultBlock(null, part.tool_call_id ?? part.toolCallId, part.output), uncounted: true }];
    // Pieces of a streamed call, which `tool_calls` has whole.
    case 'input_json_delta':
    case 'tool_call_chunk':
      return [];
    default:
      return anthropicBlocks([withPlainMedia(value)], textKind);
  }
}

function toolResult(fields: JsonObject): BlockDraft {
  const content = partsOf(fields).map(withPlainMedia);
  return resultBlock(fields.name, fields.tool_call_id, content, fields.status === 'error');
}

/** `usage_metadata` counts the cache in its input, whatever the provider. Older versions have only the provider's figures. */
function modelCall(fields: JsonObject): ModelCall {
  const response = asObject(fields.response_metadata);
  const logged = apiCall(response.token_usage ?? response.usage, response.model_name ?? response.model);
  const usage = asObject(fields.usage_metadata);
  const details = asObject(usage.input_token_details);
  const { promptTokens, completionTokens } = asObject(response.tokenUsage);
  return {
    contextTokens: asCount(usage.input_tokens ?? promptTokens) ?? logged.contextTokens,
    cachedTokens: asCount(details.cache_read) ?? logged.cachedTokens,
    cacheWriteTokens: asCount(details.cache_creation) ?? logged.cacheWriteTokens,
    outputTokens: asCount(usage.output_tokens ?? completionTokens) ?? logged.outputTokens,
    model: logged.model,
  };
}
