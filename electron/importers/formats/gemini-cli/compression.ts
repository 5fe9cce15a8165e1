import { hash } from 'node:crypto';
import type { SessionWriter } from '../../../store/drafts';
import { asArray, asObject, asString, type JsonObject } from '../../../support/json';
import { draftText } from '../../../wire/blocks';
import { asTime } from '../../fields';
import { type Held, heldBlocks, identity, windowOf } from '../../match-window';
import { resultBlocks, spokenBlocks } from './content';
import { type Change, type Compression, stepOf } from './messages';
import { inOrderOf } from './order';

/** Returns false for a message that is no part of a compression. */
export function readCompressed(change: Change): boolean {
  const { writer, record, state } = change;
  const message = asObject(record.value);
  const isSummary = message.type === 'user' && spokenBlocks(message)[0]?.kind === 'summary';
  if (!state.compression && isSummary && stepOf(writer, message.id) === undefined) begin(change);
  const { compression } = state;
  // Only a response that has just come from the model names one.
  if (!compression || 'tokens' in message || 'model' in message) return false;
  let next = compression.written.filter(({ block }) => typeof block === 'number').length;
  for (const draft of [...spokenBlocks(message), ...resultBlocks(message)]) {
    const mark = markOf(draft, draftText(draft));
    const isCopy = compression.written.length > 1 && compression.before.includes(mark);
    if (!isCopy) writer.addBlocks(compression.step, record, [{ ...draft, uncounted: true }]);
    compression.written.push({ id: asString(message.id) ?? null, block: isCopy ? mark : next++ });
  }
  return true;
}

function begin({ writer, record, state }: Change): void {
  const held = heldBlocks(writer);
  if (!held.some(({ content }) => content.kind !== 'injected')) return;
  const before = held.map(({ content, stub }) => markOf(content, stub ?? content.text));
  // Until the `$patch` comes, the summary only joins the window.
  const step = writer.addCompaction({
    kind: 'summary',
    record,
    time: asTime(asObject(record.value).timestamp),
    blocks: [],
    window: [...writer.window(), { from: writer.steps, to: writer.steps }],
  });
  state.compression = { step, before, written: [] };
  state.lastContext = null;
}

export function endCompression({ writer, state }: Change, patch: JsonObject): void {
  const { compression } = state;
  if (!compression) return;
  state.compression = null;
  const held = heldBlocks(writer);
  const old = held.slice(0, compression.before.length);
  const removed = new Set(asArray(patch.removeIds).map((id) => stepOf(writer, id)));
  const written = writtenBlocks(writer, compression, held);
  const copied = new Set(written);
  const stays = (it: Held): boolean => !copied.has(it) && !removed.has(it.step);
  const staying = old.filter((it) => stays(it) && it.content.kind !== 'tool-result');
  // A result is logged beside its call at once, but may join the history only after the compression.
  const unanswered = new Set([...written, ...staying].map(({ content }) => content.callId));
  for (const { content } of written) if (content.kind === 'tool-result') unanswered.delete(content.callId);
  const rest = old.filter(
    (it) => stays(it) && (it.content.kind !== 'tool-result' || unanswered.has(it.content.callId)),
  );
  const opening = rest[0] === old[0] && rest[0]?.content.kind === 'injected' ? rest.splice(0, 1) : [];
  const window = inOrderOf(writer, patch.orderIds, [...opening, ...written, ...rest]);
  writer.amendCompaction(windowOf(window));
  const last = old.at(-1);
  state.overtaken = last?.content.kind === 'prompt' && !window.includes(last);
}

/** Copies are sought from the end, since what is kept is the end of the history. */
function writtenBlocks(writer: SessionWriter, { before, written }: Compression, held: Held[]): Held[] {
  const found: Held[] = [];
  let end = before.length;
  for (const { id, block } of written.toReversed()) {
    let position = before.length + Number(block);
    if (typeof block === 'string') {
      position = end > 0 ? before.lastIndexOf(block, end - 1) : -1;
      if (position < 0) position = before.lastIndexOf(block);
      end = position;
    }
    const source = held[position];
    if (!source) continue;
    found.push(source);
    const thought = held[position - 1];
    if (thought?.step === source.step && thought.content.unsent) found.push(thought);
    if (id !== null) writer.remember(`message:${id}`, source.step);
  }
  return found.reverse();
}

function markOf(...block: Parameters<typeof identity>): string {
  return hash('sha1', identity(...block), 'base64').slice(0, 12);
}
