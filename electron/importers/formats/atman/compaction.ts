import type { GuardEvent } from '../../../../shared/model/guards';
import { toEntries, windowItems, withStubs } from '../../../../shared/model/window';
import type { CompactionDraft, SessionWriter, SourceRecord } from '../../../store/drafts';
import { asArray, asObject, asString, type JsonObject } from '../../../support/json';
import { asCount, asTime } from '../../fields';
import { addRewrite, isTalk } from '../../inferred-compaction';
import { matchWindow, placeInCompaction } from '../../match-window';
import { atmanMessage } from './messages';

interface Place {
  line: number;
  offset: number;
  length: number;
  time: number | null;
}

/** A compaction takes up to four records, and only the last, its checkpoint, tells the result. */
export interface Underway {
  summary?: Place & { seq: number | null; text: string };
  compact?: Place & { before: number | null; after: number | null; end: number | null; applies: boolean };
  /** The summarizer failed, so a placeholder stands in. */
  fallback?: boolean;
}

export function placeOf({ line, offset, length, value }: SourceRecord): Place {
  return { line, offset, length, time: asTime(asObject(value).ts) };
}

export function noteCompact(underway: Underway, record: SourceRecord): void {
  const event = asObject(record.value);
  const [before, after] = [asCount(event.before_tokens), asCount(event.after_tokens)];
  const seq = asCount(event.replacement_msg_seq);
  const shrinks = before === null || after === null || after < before;
  const applies = seq !== null && seq === underway.summary?.seq && shrinks;
  underway.compact = { ...placeOf(record), before, after, end: asCount(event.compacted_range_end), applies };
}

/** A checkpoint is the truth: it can also rewrite messages outside the stated range. */
export function applyCheckpoint(writer: SessionWriter, underway: Underway, record: SourceRecord): void {
  const event = asObject(record.value);
  const messages = asArray(event.messages).map((message) => atmanMessage(asObject(message)).blocks);
  const start = messages.findLastIndex((blocks) => blocks.some(({ kind }) => kind === 'summary'));
  const match = matchWindow(writer, messages.slice(Math.max(0, start)).flat());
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

/** No checkpoint came, so the stated range is applied as atman's own replay does. */
export function settle(writer: SessionWriter, underway: Underway): void {
  const { summary, compact } = underway;
  if (!summary) return;
  const blocks = [{ kind: 'summary' as const, pieces: [summary.text] }];
  const items = [...windowItems(writer.window())];
  const starts = items.flatMap(({ step }, index) =>
    writer.recall(`joined:${step}`) === undefined ? [index] : [],
  );
  const { time, line, offset, length } = summary;
  const at = { record: { line, offset, length, value: null }, time };
  if (compact?.applies && compact.end !== null && compact.end < starts.length) {
    const kept = items.slice(starts[compact.end + 1] ?? items.length);
    commit(writer, underway, {
      ...at,
      kind: 'summary',
      blocks,
      window: toEntries([{ step: writer.steps }, ...kept]),
    });
  } else {
    // The window always starts at the last summary, even one that replaced nothing.
    if (items.length > 0) writer.continueFrom([], 'prune');
    writer.addMessage({ ...at, role: 'system', blocks });
  }
}

function commit(
  writer: SessionWriter,
  { compact, fallback = false }: Underway,
  draft: Omit<CompactionDraft, 'trigger' | 'recordedTokensBefore'>,
): void {
  const tokensBefore = compact?.before ?? null;
  writer.addCompaction({ ...draft, trigger: null, recordedTokensBefore: tokensBefore, fallback });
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
