import { toEntries, windowItems } from '../../../../shared/model/window';
import type { SessionWriter, SourceRecord } from '../../../store/drafts';
import { asArray, asObject, type JsonObject } from '../../../support/json';
import { type BlockDraft, draftText } from '../../../wire/blocks';
import { asTime } from '../../fields';
import { addRewrite, isTalk } from '../../inferred-compaction';
import { asKept, type Held, heldBlocks, matchWindow, type WindowMatch, windowOf } from '../../match-window';
import { resultBlocks, spokenBlocks } from './content';
import { addOrUpdate, type Change, isConversation, stepOf } from './messages';
import { inOrderOf } from './order';

/** Removes that message and all after it. An id that is not known removes everything. */
export function rewindTo({ writer, state }: Change, id: unknown): void {
  const step = stepOf(writer, id);
  const held = heldBlocks(writer);
  const end = held.findIndex((it) => it.step === step);
  writer.continueFrom(windowOf(held.slice(0, Math.max(0, end))), 'rewind');
  state.lastContext = null;
}

/** `$set.messages` replaces the whole list: after a compaction, but also after an abort or masking. */
export function replaceMessages(change: Change, records: SourceRecord[]): void {
  const { writer, state } = change;
  const messages = records.filter(({ value }) => isConversation(asObject(value)));
  const drafts = historyBlocks(
    writer,
    messages.map(({ value }) => asObject(value)),
  );
  const { placed } = matchWindow(writer, drafts.flat());
  const settled = new Set(
    placed.filter(({ source, draft }) => source || draft.kind === 'summary').map(({ draft }) => draft),
  );
  let end = drafts.findLastIndex((blocks) => blocks.some((block) => settled.has(block))) + 1;
  const isAcknowledged = drafts[end - 1]?.[0]?.kind === 'summary' && drafts[end]?.[0]?.kind === 'reply';
  if (isAcknowledged) end++;
  const match = matchWindow(writer, drafts.slice(0, end).flat());
  apply(change, match);
  const sources = new Map(match.placed.map(({ draft, source }) => [draft, source?.step]));
  messages.forEach((message, index) => {
    const { id } = asObject(message.value);
    const first = drafts[index]?.[0];
    if (index >= end) addOrUpdate(writer, message, state);
    else if (first && typeof id === 'string' && stepOf(writer, id) === undefined) {
      writer.remember(`message:${id}`, sources.get(first) ?? writer.steps - 1);
    }
  });
}

/** Later versions log only the difference: which messages went or moved, and which results were masked. */
export function applyPatch(change: Change, patch: JsonObject): void {
  const { writer } = change;
  const updates = [patch, ...asArray(patch.updates)].map(asObject);
  for (const update of updates) renewContext(change, update);
  const before = heldBlocks(writer);
  const held = inOrderOf(writer, patch.orderIds, before);
  if (held.some((it, index) => it !== before[index])) writer.continueFrom(windowOf(held), 'prune');
  const removed = new Set(asArray(patch.removeIds).map((id) => stepOf(writer, id)));
  const removedCalls = new Set(held.filter(({ step }) => removed.has(step)).map((it) => it.content.callId));
  removedCalls.delete(undefined);
  const results = updates.flatMap((update) => [
    ...resultBlocks(update),
    ...resultBlocks({ ...update, type: 'user' }),
  ]);
  const masks = new Map(results.reverse().map((result) => [result.callId, result]));
  const match: WindowMatch = { placed: [], dropped: [] };
  for (const source of held) {
    const { step, content, stub, siblings } = source;
    const mask = content.kind === 'tool-result' && siblings === 1 && masks.get(content.callId);
    if (removed.has(step) || removedCalls.has(content.callId)) match.dropped.push(source);
    else if (mask && draftText(mask) !== (stub ?? content.text)) {
      match.placed.push({ draft: mask, source, pruned: true });
    } else match.placed.push(asKept(source));
  }
  apply(change, match);
}

/** A resume writes the opening `<session_context>` anew, with that day's date and files, under its old id. */
function renewContext({ writer, record }: Change, update: JsonObject): void {
  const old = stepOf(writer, update.id);
  const blocks = spokenBlocks({ type: 'user', content: update.content });
  if (old === undefined || blocks[0]?.kind !== 'injected') return;
  const [stored] = writer.readStep(old).blocks;
  if (stored?.kind !== 'injected' || stored.text === draftText(blocks[0])) return;
  const items = [...windowItems(writer.window())];
  writer.continueFrom(toEntries(items.filter(({ step }) => step !== old)), 'prune');
  const step = writer.addMessage({ role: 'user', record, time: null, blocks });
  writer.remember(`message:${update.id}`, step);
  writer.continueFrom(toEntries(items.map((item) => (item.step === old ? { step } : item))), 'prune');
}

/** A resume leaves out commands and what Gemini CLI itself put in. That is no compaction. */
function isLeftOutOnResume({ content: { kind, text } }: Held): boolean {
  return kind === 'injected' || (kind === 'prompt' && /^\s*[/?]/.test(text));
}

function apply({ writer, record, state }: Change, match: WindowMatch): void {
  const lost = match.dropped.filter(isTalk);
  const lastKept = match.placed.at(-1)?.source?.step ?? -1;
  const isUntouched = match.placed.every(({ source, pruned }) => source && !pruned);
  if (isUntouched && lost.length === 0) return;
  state.lastContext = null;
  const isRewind = lost.every(({ step }) => step > lastKept);
  if (isUntouched && (isRewind || lost.every(isLeftOutOnResume))) {
    const kept = match.placed.flatMap(({ source }) => source ?? []);
    writer.continueFrom(windowOf(kept), isRewind ? 'rewind' : 'prune');
  } else {
    addRewrite(writer, match, { record, time: asTime(asObject(asObject(record.value).$set).lastUpdated) });
  }
}

/** Each message's blocks. A known one reads as it was stored, and each result is listed once. */
function historyBlocks(writer: SessionWriter, messages: JsonObject[]): BlockDraft[][] {
  const repeated = new Set(
    messages
      .flatMap((message) => (message.type === 'user' ? resultBlocks(message) : []))
      .map((it) => it.callId),
  );
  return messages.map((message) => {
    const step = stepOf(writer, message.id);
    const stored = step === undefined ? null : writer.readStep(step);
    const spoken =
      stored?.type === 'assistant' || stored?.type === 'user'
        ? stored.blocks.map(({ kind, tool, callId, text }) => ({ kind, tool, callId, pieces: [text] }))
        : spokenBlocks(message);
    const results = resultBlocks(message).filter(
      ({ callId }) => message.type === 'user' || !repeated.has(callId),
    );
    return [...spoken, ...results];
  });
}
