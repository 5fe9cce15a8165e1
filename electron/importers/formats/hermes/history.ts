import type { Block } from '../../../../shared/model/content';
import { toEntries, windowItems } from '../../../../shared/model/window';
import { addCounted, type SessionWriter, type SourceRecord } from '../../../store/drafts';
import { asArray, asNumber, asObject, asObjects, type JsonObject } from '../../../support/json';
import { type BlockDraft, draftText } from '../../../wire/blocks';
import { asTime } from '../../fields';
import type { ImportContext } from '../../importer';
import { addRewrite } from '../../inferred-compaction';
import {
  asKept,
  asNew,
  type Held,
  heldBlocks,
  matchWindow,
  type Placed,
  placeInCompaction,
  type WindowMatch,
  windowOf,
} from '../../match-window';
import { callBefore, takeAttempt } from './attempts';
import { type Likeness, likenessOf, openingOf } from './copies';
import { rowLikeness, timeOfChange } from './generations';
import { partsOfMerged } from './merged';
import { hermesMessage, isFallback, isSummary } from './message';

/** Set on a session that began with its parent's messages, whose summary is no compaction of its own. */
export const INHERITS = 'inherits';
/** A continuation's copies lie within this many steps of its start. */
const MAX_INHERITED_STEPS = 2000;

/** Writes the changes to one session's rows. */
export class History {
  constructor(
    private readonly writer: SessionWriter,
    private readonly record: SourceRecord,
    private readonly context: Pick<ImportContext<unknown>, 'unknownType'>,
  ) {}

  /** Returns false for something that is no `Change`. */
  apply(change: JsonObject): boolean {
    const rows = asObjects(change.rows);
    if (change.type === 'message') this.add(asObject(change.row), change.undone === true);
    else if (change.type === 'undone') this.undo(asArray(change.ids));
    else if (change.type === 'rewritten') this.rewrite(rows);
    else if (change.type === 'replaced') this.replace(rows);
    else if (change.type === 'revised') this.revise(asObject(change.row));
    else return false;
    return true;
  }

  /** Ends the session with the compaction whose result its continuation opens with. */
  rotateInto(child: SessionWriter): void {
    const steps: { blocks: Block[]; time: number | null }[] = [];
    for (let at = 0; at < Math.min(child.steps, MAX_INHERITED_STEPS); at++) {
      const step = child.readStep(at);
      if (step.type === 'compaction') break;
      if (step.type !== 'system') steps.push(step);
    }
    if (steps.length === 0) return;
    const after = steps.map(({ blocks, time }) => likenessOf(blocks, time));
    const opening = steps.slice(0, openingOf(this.heldLikenesses(), after).length);
    const drafts = opening.flatMap(({ blocks }) => blocks.map(asDraft)).flatMap(this.unmerger());
    const time = opening.reduce((latest, step) => Math.max(latest, step.time ?? 0), 0) || null;
    this.compact(this.match(drafts), time);
    this.writer.remember('rotated', 1);
  }

  private add(row: JsonObject, isUndone = false): void {
    const { writer, record } = this;
    const message = hermesMessage(row);
    if (!message) {
      if (row.role !== 'session_meta') this.context.unknownType(row.role);
      return;
    }
    const time = asTime(row.timestamp);
    const summary = writer.recall(INHERITS) ? undefined : message.blocks.find(isSummary);
    const blocks = message.blocks.filter((block) => block !== summary);
    if (summary) this.addLoneSummary(summary, time);
    if (summary && blocks.length === 0) return;
    const call = callBefore(writer, time);
    const isOnlySummary = blocks.length > 0 && blocks.every(isSummary);
    const role = isOnlySummary ? 'user' : message.role;
    const step = addCounted(writer, { role, blocks, record, time, sent: !isUndone });
    if (call && role === 'assistant') writer.recordCall(step, call);
    writer.remember(rowKey(row.id), step);
  }

  /** An export has the summary, but not the rows that it replaced. */
  private addLoneSummary(summary: BlockDraft, time: number | null): void {
    const placed = [...heldBlocks(this.writer).map(asKept), asNew(summary)];
    this.compact({ placed, dropped: [] }, time);
  }

  private undo(ids: unknown[]): void {
    const steps = new Set(ids.map((id) => this.writer.recall(rowKey(id))));
    const items = [...windowItems(this.writer.window())];
    const kept = items.filter(({ step }) => !steps.has(step));
    if (kept.length < items.length) this.writer.continueFrom(toEntries(kept), 'rewind');
  }

  private rewrite(rows: JsonObject[]): void {
    const unmerge = this.unmerger();
    const drafts = rows.map((row) => (hermesMessage(row)?.blocks ?? []).flatMap(unmerge));
    const match = this.match(drafts.flat());
    const sources = new Map(match.placed.map(({ draft, source }) => [draft, source]));
    rows.forEach((row, index) => {
      const source = drafts[index]?.map((draft) => sources.get(draft)).findLast(Boolean);
      if (source) this.writer.remember(rowKey(row.id), source.step);
    });
    const time = timeOfChange({ type: 'rewritten', rows });
    if (match.placed.some(isNewSummary)) this.compact(match, time);
    else addRewrite(this.writer, match, { record: this.record, time });
  }

  /** The row's new text takes the place of its old step, and counts for nothing. */
  private revise(row: JsonObject): void {
    const { writer, record } = this;
    const old = writer.recall(rowKey(row.id));
    const items = [...windowItems(writer.window())];
    const message = hermesMessage(row);
    if (!message || !items.some(({ step }) => step === old)) return;
    const blocks = message.blocks.map((block) => ({ ...block, uncounted: true }));
    const step = writer.addMessage({ role: message.role, blocks, record, time: asTime(row.timestamp) });
    const place = items.findIndex((item) => item.step === old);
    const others = items.filter((item) => item.step !== old);
    writer.continueFrom(toEntries(others.toSpliced(place, 0, { step })), 'prune');
    writer.remember(rowKey(row.id), step);
  }

  /** Takes a row of merged prompts apart into those that the window holds. */
  private unmerger(): (draft: BlockDraft) => BlockDraft[] {
    const held = heldBlocks(this.writer).map(({ content }) => content);
    const inputs = held.map(({ kind, text }) => (kind === 'prompt' || kind === 'injected' ? text : null));
    return (draft) => {
      const parts = draft.kind === 'prompt' ? partsOfMerged(draftText(draft), inputs) : [];
      return parts.length > 0 ? parts.map((at) => asDraft(held[at] as Block)) : [draft];
    };
  }

  /** Older versions delete and write again to retry, to undo and to compact. */
  private replace(rows: JsonObject[]): void {
    const { length, copied } = openingOf(this.heldLikenesses(), rows.map(rowLikeness));
    const isStart = copied.size === length && [...copied].every((position) => position < length);
    if (!isStart) this.rewrite(rows.slice(0, length));
    else {
      const held = heldBlocks(this.writer);
      const talk = messagesIn(held);
      const gone = new Set(talk.slice(length).flat());
      for (const [index, blocks] of talk.slice(0, length).entries())
        this.writer.remember(rowKey(rows[index]?.id), (blocks[0] as Held).step);
      if (gone.size > 0) this.writer.continueFrom(windowOf(held.filter((it) => !gone.has(it))), 'rewind');
    }
    for (const row of rows.slice(length)) this.add(row);
  }

  /** The system prompt is no row, and outlives every compaction. */
  private match(drafts: BlockDraft[]): WindowMatch {
    const { placed, dropped } = matchWindow(this.writer, drafts);
    const isPrompt = ({ step, content }: Held): boolean => step === 0 && content.kind === 'system';
    return {
      placed: [...dropped.filter(isPrompt).map(asKept), ...placed],
      dropped: dropped.filter((held) => !isPrompt(held)),
    };
  }

  private compact({ placed }: WindowMatch, time: number | null): void {
    const summary = placed.find(isNewSummary)?.draft;
    this.writer.addCompaction({
      kind: 'summary',
      ...takeAttempt(this.writer),
      ...(summary && isFallback(summary) && { fallback: true }),
      record: this.record,
      time,
      ...placeInCompaction(this.writer, placed),
    });
  }

  private heldLikenesses(): Likeness[] {
    return messagesIn(heldBlocks(this.writer)).map((blocks) =>
      likenessOf(
        blocks.map(({ content }) => content),
        this.writer.readStep((blocks[0] as Held).step).time,
      ),
    );
  }
}

/** The window's blocks, grouped by step, without the system prompt. */
function messagesIn(held: Held[]): Held[][] {
  const messages: Held[][] = [];
  for (const block of held) {
    const last = messages.at(-1);
    if (last?.[0]?.step === block.step) last.push(block);
    else if (block.content.kind !== 'system') messages.push([block]);
  }
  return messages;
}

function isNewSummary({ draft, source }: Placed): boolean {
  return !source && isSummary(draft);
}

function asDraft({ kind, tool, callId, images, unreadable, text }: Block): BlockDraft {
  return { kind, tool, callId, images, unreadable, pieces: [text] };
}

function rowKey(id: unknown): string {
  return `row:${asNumber(id)}`;
}
