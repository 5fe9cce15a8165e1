import type { Compaction, CompactionWindows } from '../../shared/model/compaction';
import { MemscopeError } from '../../shared/model/errors';
import type { EventData, SessionEvent } from '../../shared/model/events';
import type { GivenBack } from '../../shared/model/given-back';
import type { GuardEvent, GuardState } from '../../shared/model/guards';
import type { NoteHistoryEntry } from '../../shared/model/memory';
import type { Session } from '../../shared/model/session';
import type { LazyStep, Step } from '../../shared/model/step';
import type { StepSize, Timeline } from '../../shared/model/timeline';
import { type Epoch, type EpochReason, type WindowEntry, windowInEpoch } from '../../shared/model/window';
import { unwrapPiSummary } from '../wire/pi-summary';
import { findCompaction, listCompactions, windowBeforeCompaction } from './compaction-rows';
import { givenBackTo } from './given-back';
import { latestGuardEvents } from './guards/guard-events';
import { GuardRows } from './guards/guard-rows';
import { lentPreamble, withPreamble } from './lent-preamble';
import { noteHistoryOfSession, stepsNamingMemoryTool } from './memory/notes';
import { pinsInForce } from './pins';
import { preambleAt } from './preambles';
import { childSessions, findSession, requireSession } from './sessions';
import { StepLog } from './step-log';
import type { Store } from './store';
import { type StoredStep, storedText, toStep, toStepInfo } from './stored-step';
import { lastStepAtOrBefore, queryTimeline, sizeAtStep } from './timeline/query';
import { TimelineRows } from './timeline/rows';
import { hiddenRecordings } from './twins';

const STEPS_PER_QUERY = 512;

/** Reads one session. It is cheap to make, and `session` is as it was then: make one per request. */
export class SessionReader {
  readonly session: Session;
  /** By which other tables refer to the session. */
  readonly key: number;
  readonly source: number | null;
  private readonly log: StepLog;
  private readonly rows: TimelineRows;
  private hidden: SessionReader[] | undefined;

  constructor(
    readonly store: Store,
    id: string,
  ) {
    const { key, source, session } = requireSession(store, id);
    this.session = session;
    this.key = key;
    this.source = source;
    this.log = new StepLog(store, key, source);
    this.rows = new TimelineRows(store, key);
  }

  parent(): SessionReader | null {
    const { parentId } = this.session;
    return parentId !== null && findSession(this.store, parentId)
      ? new SessionReader(this.store, parentId)
      : null;
  }

  children(): SessionReader[] {
    return childSessions(this.store, this.session.id).map(({ id }) => new SessionReader(this.store, id));
  }

  guards(): GuardState {
    return new GuardRows(this.store, this.session.id).read();
  }

  latestGuardEvents(): SessionEvent<GuardEvent>[] {
    return latestGuardEvents(this.store, this.session.id);
  }

  readStep(step: number): Step {
    return toStep(step, this.log.load(this.checked(step)), this.log.parseRecord);
  }

  lazyStep(step: number): LazyStep {
    return this.toLazy(step, this.log.load(this.checked(step)));
  }

  /** With every text. Both ends are included, and clamped to the session. */
  steps(from = 0, to: number = Number.POSITIVE_INFINITY): Generator<Step> {
    return this.range(from, to, (step, stored) => toStep(step, stored, this.log.parseRecord));
  }

  /** Kinds and sizes, at a fraction of the cost of `steps`; a long text costs a parse of its record. */
  stepInfos(from = 0, to: number = Number.POSITIVE_INFINITY): Generator<LazyStep> {
    return this.range(from, to, (step, stored) => this.toLazy(step, stored));
  }

  /** The window after `step`, or else the one that the next step will follow. It can name unsent steps. */
  window(step?: number): WindowEntry[] {
    const { steps } = this.session;
    return windowInEpoch(this.epochAt(step === undefined ? steps : this.checked(step)), step ?? steps - 1);
  }

  /** Its `step` is the first one whose window has it. */
  preambleAt(step: number): LazyStep | null {
    const found = preambleAt(this.store, this.key, step);
    return found ? this.toLazy(found.step, found.stored) : this.recordedPreamble(step);
  }

  epochAt(step: number): Epoch | null {
    return this.log.epochAt(step);
  }

  epochs(): Epoch[] {
    return this.log.epochsFrom(0);
  }

  /** Where the window changed other than by a compaction. */
  detours(): { step: number; reason: EpochReason }[] {
    const sql =
      'SELECT first_step AS step, reason FROM epochs WHERE session = ? AND appends_from = first_step AND first_step < ? ORDER BY first_step';
    return this.store.all(sql, this.key, this.session.steps);
  }

  compactions(): Compaction[] {
    return listCompactions(this.store, this.key).filter(({ step }) => step < this.session.steps);
  }

  compactionAt(step: number): Compaction | null {
    return findCompaction(this.store, this.key, step);
  }

  compactionWindows(step: number): CompactionWindows {
    const before = windowBeforeCompaction(this.store, this.key, step);
    if (!before) throw new MemscopeError('not-found', `Step ${step} is not a compaction.`);
    return { before, after: windowInEpoch(this.epochAt(step), step) };
  }

  /** The readable summary of the compaction at `step`. */
  summaryText(step: number): string | null {
    const texts = this.readStep(step).blocks.filter((block) => block.kind === 'summary' && !block.unreadable);
    return texts.length > 0 ? texts.map((block) => unwrapPiSummary(block.text)).join('\n\n') : null;
  }

  /** In the order of writing. */
  events<Data extends EventData>(types: readonly Data['type'][]): SessionEvent<Data>[] {
    const sql =
      'SELECT id, step, line, time, data FROM events WHERE session = ? AND type IN (SELECT value FROM json_each(?)) ORDER BY id';
    return this.store
      .all<Omit<SessionEvent, 'type'> & { data: string }>(sql, this.key, JSON.stringify(types))
      .map(({ data, ...place }) => ({ ...(JSON.parse(data) as Data), ...place }));
  }

  noteHistory(): NoteHistoryEntry[] {
    return noteHistoryOfSession(this.store, this.session.id);
  }

  pins(): string[] {
    return pinsInForce(this.store, { sessionId: this.session.id });
  }

  givenBack(): GivenBack[] {
    return givenBackTo(this.store, this.session.id);
  }

  stepsNamingMemoryTool(): number[] {
    return stepsNamingMemoryTool(this.store, this.key);
  }

  /** The calibrated size of the window after `step`, from one row. */
  sizeAt(step: number): StepSize {
    const size = sizeAtStep(this.rows, this.session.scale, this.checked(step));
    const isLacking = this.recordings().length > 0 && !preambleAt(this.store, this.key, step);
    return isLacking ? withPreamble(size, this.recordedPreamble(step)) : size;
  }

  timeline(fromStep: number, toStep: number, maxBuckets: number): Timeline {
    return queryTimeline(this.rows, this.session, fromStep, toStep, maxBuckets);
  }

  stepAtTime(timeMs: number): number {
    return lastStepAtOrBefore(this.rows, this.session.steps, timeMs);
  }

  /** The source records of a step, each up to `maxBytes`. */
  rawRecords(step: number, maxBytes: number): { line: number; bytes: number; start: Buffer }[] {
    return this.log.load(this.checked(step)).records.map(([offset, bytes, line]) => ({
      line,
      bytes,
      start: this.log.recordBytes(offset, Math.min(bytes, maxBytes)),
    }));
  }

  /** The system prompt and tools that the proxy saw, for a log that has none. */
  private recordedPreamble(step: number): LazyStep | null {
    return this.recordings().length > 0 ? lentPreamble(this, this.recordings(), step) : null;
  }

  private recordings(): SessionReader[] {
    this.hidden ??= hiddenRecordings(this.store, this.key).map((id) => new SessionReader(this.store, id));
    return this.hidden;
  }

  private *range<Item>(
    from: number,
    to: number,
    convert: (step: number, stored: StoredStep) => Item,
  ): Generator<Item> {
    const last = Math.min(to, this.session.steps - 1);
    for (let first = Math.max(0, from); first <= last; first += STEPS_PER_QUERY) {
      let step = first;
      for (const stored of this.log.loadRange(first, Math.min(last, first + STEPS_PER_QUERY - 1)))
        yield convert(step++, stored);
    }
  }

  private toLazy(step: number, stored: StoredStep): LazyStep {
    const lazy = toStepInfo(step, stored) as LazyStep;
    lazy.textOf = (index) => {
      const block = stored.blocks[index];
      if (!block) throw new MemscopeError('not-found', `Step ${step} has no block ${index}.`);
      return storedText(block, stored, this.log.parseRecord);
    };
    return lazy;
  }

  private checked(step: number): number {
    const { steps } = this.session;
    if (Number.isInteger(step) && step >= 0 && step < steps) return step;
    const range = steps === 0 ? 'has no steps' : `has steps 0 to ${steps - 1}`;
    throw new MemscopeError('bad-input', `There is no step ${step}: this session ${range}.`);
  }
}
