import type { GuardEvent } from '../../../../shared/model/guards';
import { toEntries, windowItems, withStubs } from '../../../../shared/model/window';
import type { CompactionDraft, SessionWriter, SourceRecord } from '../../../store/drafts';
import { asArray, asCount, asObject, asString, type JsonObject } from '../../../support/json';
import { type BlockDraft, draftText } from '../../../wire/blocks';
import { asTime } from '../../fields';
import { addRewrite, isTalk } from '../../inferred-compaction';
import { heldBlocks, matchWindow, placedWindow, placeInCompaction } from '../../match-window';
import { atmanMessage } from './messages';

const TURN_SUMMARY_START = '[atman: compacted turn output]';

interface Place {
  line: number;
  offset: number;
  length: number;
  time: number | null;
}

/** A compaction takes up to four records, and only the last, its checkpoint, tells the result. */
export interface Underway {
  summary?: Place & { seq: number | null; text: string };
  compact?: Place & { before: number | null; after: number | null };
  /** The step of a compaction that its stated range has made, and that a checkpoint may yet correct. */
  applied?: number;
  /** The summarizer failed, so a placeholder stands in. */
  fallback?: boolean;
}

export function placeOf({ line, offset, length, value }: SourceRecord): Place {
  return { line, offset, length, time: asTime(asObject(value).ts) };
}

/** A range that names its summary is applied at once, as atman's own replay does. */
export function noteCompact(writer: SessionWriter, underway: Underway, record: SourceRecord): void {
  const event = asObject(record.value);
  const [before, after] = [asCount(event.before_tokens), asCount(event.after_tokens)];
  underway.compact = { ...placeOf(record), before, after };
  underway.applied = undefined;
  const { summary } = underway;
  const seq = asCount(event.replacement_msg_seq);
  const end = asCount(event.compacted_range_end);
  const shrinks = before === null || after === null || after < before;
  if (!summary || seq === null || seq !== summary.seq || end === null || !shrinks) return;
  const items = [...windowItems(writer.window())];
  const starts = items.flatMap(({ step }, index) =>
    writer.recall(`joined:${step}`) === undefined ? [index] : [],
  );
  if (end >= starts.length) return;
  Object.assign(underway, { summary: undefined, applied: writer.steps });
  commit(writer, underway, {
    ...summaryDraft(summary),
    kind: 'summary',
    window: toEntries([{ step: writer.steps }, ...items.slice(starts[end + 1] ?? items.length)]),
  });
}

/** A checkpoint is the truth: it can also rewrite messages outside the stated range. */
export function applyCheckpoint(writer: SessionWriter, underway: Underway, record: SourceRecord): void {
  const event = asObject(record.value);
  const messages = asArray(event.messages).map((message) => atmanMessage(asObject(message)).blocks);
  const start = messages.findLastIndex((blocks) => blocks.some(({ kind }) => kind === 'summary'));
  const history = messages.slice(Math.max(0, start)).flat().map(withTurnSummary);
  if (underway.applied === writer.steps - 1) {
    correct(writer, record, history);
    return;
  }
  const match = matchWindow(writer, history);
  const at = { record, time: asTime(event.ts) };
  if (!underway.compact) {
    addRewrite(writer, match, at);
    return;
  }
  const { blocks, window } = placeInCompaction(writer, match.placed);
  const hasSummary = blocks.some(({ kind }) => kind === 'summary');
  const isMicro = !hasSummary && !match.dropped.some(isTalk);
  commit(writer, underway, {
    ...at,
    kind: isMicro ? 'micro' : 'summary',
    summaryless: !hasSummary && !isMicro,
    blocks,
    window,
  });
}

/** Gives the compaction in the last step the window that its checkpoint holds. */
function correct(writer: SessionWriter, record: SourceRecord, history: BlockDraft[]): void {
  const step = writer.steps - 1;
  const held = heldBlocks(writer, [...writer.window(step - 1), { from: step, to: step }]);
  const { placed } = matchWindow(writer, history, held);
  const added = placed.filter(({ source }) => !source).map(({ draft }) => draft);
  let block = writer.readStep(step).blocks.length;
  const siblings = block + added.length;
  for (const source of held) if (source.step === step) source.siblings = siblings;
  writer.addBlocks(step, record, added);
  writer.amendCompaction(placedWindow(placed, () => ({ step, block: block++, siblings })));
}

/** To fit its budget, a compaction can also replace all of one turn's output with a summary of it. */
function withTurnSummary(block: BlockDraft): BlockDraft {
  const isSummary = block.kind === 'reply' && draftText(block).startsWith(TURN_SUMMARY_START);
  return isSummary ? { ...block, kind: 'summary' } : block;
}

/** The window always starts at the last summary, even one that replaced nothing. */
export function settle(writer: SessionWriter, { summary }: Underway): void {
  if (!summary) return;
  if (writer.window().length > 0) writer.continueFrom([], 'prune');
  writer.addMessage({ ...summaryDraft(summary), role: 'system' });
}

function summaryDraft(
  summary: Place & { text: string },
): Pick<CompactionDraft, 'record' | 'time' | 'blocks'> {
  const { time, text, line, offset, length } = summary;
  return {
    record: { line, offset, length, value: null },
    time,
    blocks: [{ kind: 'summary', pieces: [text] }],
  };
}

function commit(
  writer: SessionWriter,
  { compact, fallback = false }: Underway,
  draft: CompactionDraft,
): void {
  const tokensBefore = compact?.before ?? null;
  writer.addCompaction({ ...draft, recordedTokensBefore: tokensBefore, fallback });
  writer.addEvent<GuardEvent>(
    {
      type: 'compaction-committed',
      trigger: null,
      holder: null,
      strategy: null,
      range: null,
      tokensBefore,
      tokensAfter: compact?.after ?? null,
      restUntil: null,
      fallback,
    },
    { time: draft.time, line: compact?.line },
  );
}

export function degradeAttachment(writer: SessionWriter, event: JsonObject): void {
  const step = writer.recall(`seq:${asCount(event.message_seq)}`);
  if (step === undefined) return;
  const notice = `[attachment unavailable: ${asString(event.file_basename)} — ${asString(event.reason)}]`;
  const texts = writer
    .readStep(step)
    .blocks.map(({ text }, index) => (index === event.part_index ? notice : text));
  writer.continueFrom(withStubs(writer.window(), new Map([[step, texts.join('\n')]])), 'prune');
}
