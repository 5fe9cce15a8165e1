import { withStubs } from '../../../../shared/model/window';
import { addCounted, type SessionWriter, type SourceRecord } from '../../../store/drafts';
import { asObject, asObjects, asString, type JsonObject } from '../../../support/json';
import { type BlockDraft, draftText } from '../../../wire/blocks';
import { asTime } from '../../fields';
import { asKept, heldBlocks, placeInCompaction } from '../../match-window';
import { noteSideCall } from '../../side-calls';
import { geminiCall, resultBlocks, spokenBlocks } from './content';
import { rememberFall, undoIfJumpedBack } from './jump-back';

export interface GeminiState {
  id: string | null;
  /** The last call's context; null once the history has been rewritten. */
  lastContext: number | null;
  compression: Compression | null;
  /** A compression removed a prompt whose answer was on its way. That call's usage is of the old window. */
  overtaken: boolean;
}

/**
 * The change log tells a compression in three parts: the summary, then each kept message again under a
 * new id, then a `$patch` that removes the old ids. This is one whose `$patch` is still to come.
 */
export interface Compression {
  step: number;
  /** A mark for each block of the window before it. */
  before: string[];
  /** Each block written since: the mark of what it copies, or else its index in the compaction's step. */
  written: { id: string | null; block: string | number }[];
}

export interface Change {
  writer: SessionWriter;
  record: SourceRecord;
  state: GeminiState;
}

/** A context that falls to this share of the last one, and by this much, was compacted. */
const FALL_SHARE = 0.6;
const FALL_TOKENS = 10_000;
/** The share of the history that Gemini CLI keeps when it compacts. */
const KEPT_SHARE = 0.3;

export function isConversation(message: JsonObject): boolean {
  return message.type === 'user' || message.type === 'gemini';
}

export function stepOf(writer: SessionWriter, id: unknown): number | undefined {
  return typeof id === 'string' ? writer.recall(`message:${id}`) : undefined;
}

/** The change log writes a message again each time it gains usage, calls or results. */
export function addOrUpdate(writer: SessionWriter, record: SourceRecord, state: GeminiState): void {
  const message = asObject(record.value);
  const time = asTime(message.timestamp);
  const blocks = spokenBlocks(message);
  const isResponse = message.type === 'gemini';
  state.overtaken &&= isResponse;
  const call = geminiCall(state.overtaken ? {} : message);
  if (state.overtaken) noteSideCall(writer, geminiCall(message), { time, line: record.line });
  let step = stepOf(writer, message.id);
  if (step !== undefined) update(writer, step, record, blocks);
  else if (isResponse || blocks.length > 0) {
    if (hasFallen(state.lastContext, call.contextTokens)) {
      rememberFall(writer, state.lastContext ?? 0);
      inferCompaction(writer, record, time);
    } else undoIfJumpedBack(writer, state.lastContext, call.contextTokens);
    step = addCounted(writer, { role: isResponse ? 'assistant' : 'user', record, time, blocks });
    if (typeof message.id === 'string') writer.remember(`message:${message.id}`, step);
    if (blocks[0]?.kind === 'summary') state.lastContext = null;
  }
  if (isResponse && step !== undefined && call.contextTokens > 0) {
    writer.recordCall(step, call);
    writer.describe({ model: call.model ?? undefined });
    state.lastContext = call.contextTokens;
  }
  addResults(writer, record, isResponse ? (step ?? -1) : -1);
}

function addResults(writer: SessionWriter, record: SourceRecord, callStep: number): void {
  const message = asObject(record.value);
  const calls = asObjects(message.toolCalls);
  resultBlocks(message).forEach((block, index) => {
    const key = `result:${block.callId ?? `${asString(message.id) ?? record.offset}/${index}`}`;
    if ((writer.recall(key) ?? -1) > callStep) return;
    const call = calls.find(({ id }) => id === block.callId);
    const time = asTime(call?.timestamp) ?? asTime(message.timestamp);
    const childId = asString(call?.agentId);
    writer.remember(key, writer.addMessage({ role: 'tool', record, time, blocks: [block], childId }));
  });
}

function update(writer: SessionWriter, step: number, record: SourceRecord, blocks: BlockDraft[]): void {
  const stored = writer.readStep(step).blocks;
  const added = blocks.flatMap((block): BlockDraft[] => {
    const text = draftText(block);
    const alike = stored.filter(({ kind }) => kind === block.kind);
    if (block.kind === 'tool-call') {
      return alike.some((it) => (it.callId ?? it.text) === (block.callId ?? text)) ? [] : [block];
    }
    const before = alike.map((it) => it.text).join('');
    if (text.startsWith(before))
      return text === before ? [] : [{ ...block, pieces: [text.slice(before.length)] }];
    if (stored.length === 1)
      writer.continueFrom(withStubs(writer.window(), new Map([[step, text]])), 'prune');
    return [];
  });
  if (added.length > 0) writer.addBlocks(step, record, added);
}

function hasFallen(before: number | null, now: number): boolean {
  return before !== null && now > 0 && now < before * FALL_SHARE && before - now >= FALL_TOKENS;
}

/** Older versions log nothing of a compaction. They keep the newest part, from a prompt on. */
function inferCompaction(writer: SessionWriter, record: SourceRecord, time: number | null): void {
  const held = heldBlocks(writer);
  const total = held.reduce((sum, { content }) => sum + content.length, 0);
  let left = total;
  let cut = held.findIndex(({ content }) => {
    const isCut = content.kind === 'prompt' && left <= total * KEPT_SHARE;
    left -= content.length;
    return isCut;
  });
  if (cut < 0) cut = held.length;
  writer.addCompaction({
    kind: 'summary',
    inferred: true,
    record,
    time,
    ...placeInCompaction(writer, held.slice(cut).map(asKept)),
  });
}
