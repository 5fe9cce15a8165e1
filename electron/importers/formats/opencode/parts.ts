import type { ModelCall } from '../../../../shared/model/step';
import { asCount, asObject, asObjects, asString, type JsonObject } from '../../../support/json';
import { type BlockDraft, callBlock, resultBlock, textBlocks, thinkingBlock } from '../../../wire/blocks';
import { splitUsageCall } from '../../../wire/usage';

export const PART_TYPES = new Set<unknown>(
  'text reasoning file tool compaction subtask agent step-start step-finish snapshot patch retry'.split(' '),
);

/** What opencode sends in place of a part that has no text. */
const STAND_INS = new Map<unknown, string>([
  ['compaction', 'What did we do so far?'],
  ['subtask', 'The following tool was executed by the user'],
]);

export function userBlocks(part: JsonObject): BlockDraft[] {
  if (part.type === 'text')
    return part.ignored ? [] : textBlocks(part.synthetic ? 'injected' : 'prompt', part.text);
  if (part.type === 'file') return textBlocks('prompt', attachment(part));
  return textBlocks('injected', STAND_INS.get(part.type));
}

export function responseBlocks(part: JsonObject): BlockDraft[] {
  if (part.type === 'text') return textBlocks('reply', part.text);
  if (part.type === 'reasoning') return [thinkingBlock(part.text)];
  return part.type === 'tool' ? [callBlock(part.tool, part.callID, asObject(part.state).input)] : [];
}

/** One `tool` part holds both the call and, once it has ended, the result. */
export function toolResult(part: JsonObject): BlockDraft | null {
  const state = asObject(part.state);
  if (part.type !== 'tool' || (state.status !== 'completed' && state.status !== 'error')) return null;
  const attached = asObjects(state.attachments).flatMap(attachment);
  const content = [state.output ?? state.error ?? '', ...attached];
  return resultBlock(part.tool, part.callID, content, state.status === 'error');
}

/** Reasoning is billed as output. Early versions count it within `output`; a total, where there is one, tells. */
export function opencodeCall(usage: unknown, model: unknown, isReasoningApart = false): ModelCall {
  const { input, output, reasoning, total, cache } = asObject(usage);
  const { read, write } = asObject(cache);
  const call = splitUsageCall({ input, output, cacheRead: read, cacheWrite: write }, model);
  if (call.outputTokens === null) return call;
  const all = asCount(total);
  if (all ? all > call.contextTokens + call.outputTokens : isReasoningApart)
    call.outputTokens += asCount(reasoning) ?? 0;
  return call;
}

/** Text files and folders are sent as synthetic text parts instead. */
function attachment(file: JsonObject): JsonObject[] {
  const mime = asString(file.mime) ?? '';
  if (mime === 'text/plain' || mime === 'application/x-directory') return [];
  return [{ type: mime.startsWith('image/') ? 'image' : 'document' }];
}
