import type { CompactionFacts } from '../../shared/model/compaction';
import type { BlockKind } from '../../shared/model/content';
import type { EventData } from '../../shared/model/events';
import type { SessionCounts } from '../../shared/model/session';
import type { ModelCall, Step } from '../../shared/model/step';
import {
  type Epoch,
  type EpochReason,
  mergeEntries,
  type WindowEntry,
  windowInEpoch,
} from '../../shared/model/window';
import { oneLine } from '../support/text';
import type { BlockDraft } from '../wire/blocks';
import { compactionFacts, describeCompaction, insertCompaction, measureCompactions } from './compaction-rows';
import type { CompactionDraft, MessageDraft, PreambleDraft, SessionWriter, SourceRecord } from './drafts';
import { type ObservedGuards, saveObservedGuards } from './guards/observed-guards';
import { IdIndex } from './id-index';
import { insertPreamble, latestOfEachName, loadPreamble, preambleTokensAt } from './preambles';
import { RecentEpochs } from './recent-epochs';
import {
  addSessionAlias,
  loadRecorderState,
  type RecorderState,
  requireSession,
  type SessionSummary,
  saveRecorderState,
  type Tally,
} from './sessions';
import type { SourceBytes } from './source-bytes';
import { StepLog } from './step-log';
import type { Store } from './store';
import { appendBlocks, type StoredStep, storeBlock, toLazyStep } from './stored-step';
import { extendTimeline } from './timeline/build';
import { fittedScale } from './timeline/calibration';
import { sparkline } from './timeline/query';
import { TimelineRows } from './timeline/rows';

const TITLE_LENGTH = 120;
/** Saved steps stay in memory this long, since the next epoch is sized from the latest ones. */
const RECENT_STEPS = 2048;

/** Runs `work` on a session's writer in one transaction, which may be part of a larger one. */
export function writeSession<Result>(
  store: Store,
  id: string,
  work: (writer: SessionWriter) => Result,
): Result {
  return store.write(() => {
    const recorder = new SessionRecorder(store, requireSession(store, id).key);
    const result = work(recorder);
    recorder.flush();
    return result;
  });
}

/**
 * Use it inside a write transaction, `flush` before the commit, and drop it after a rollback. It
 * keeps the session's recent past in memory, so that an import seldom has to read what it wrote.
 */
export class SessionRecorder implements SessionWriter {
  private readonly log: StepLog;
  private readonly ids: IdIndex;
  private readonly epochs: RecentEpochs;
  private readonly timeline: TimelineRows;
  private readonly summary: SessionSummary;
  private readonly tally: Tally;
  private readonly recent = new Map<number, StoredStep>();
  private readonly recentFacts = new Map<number, CompactionFacts>();
  private readonly unsaved = new Set<number>();
  private savedSteps: number;

  constructor(
    private readonly store: Store,
    private readonly key: number,
    arriving?: () => SourceBytes,
    /** For a session that has just been created, whose recorder then has nothing to ask the store. */
    blank?: RecorderState,
  ) {
    const { source, summary, tally } = blank ?? loadRecorderState(store, key);
    this.log = new StepLog(store, key, source, arriving);
    this.epochs = new RecentEpochs(this.log, blank !== undefined);
    this.timeline = new TimelineRows(store, key, summary.steps);
    this.ids = new IdIndex(store, key, blank !== undefined);
    this.summary = summary;
    this.tally = tally;
    this.savedSteps = summary.steps;
  }

  get steps(): number {
    return this.summary.steps;
  }

  describe(details: Parameters<SessionWriter['describe']>[0]): void {
    for (const [name, value] of Object.entries(details)) {
      if (value === undefined) continue;
      const text =
        typeof value === 'string' && (name === 'title' ? oneLine(value, TITLE_LENGTH) : value.toWellFormed());
      Object.assign(this.summary, { [name]: text === false ? value : text || null });
    }
  }

  alias(id: string): void {
    addSessionAlias(this.store, this.key, id);
  }

  addMessage({ role, record, time, blocks, sent, childId }: MessageDraft): number {
    const stored: StoredStep = { type: role, time, records: [], blocks: [] };
    if (sent === false) stored.unsent = true;
    if (childId) stored.childId = childId;
    const step = this.addStep(stored);
    this.addBlocks(step, record, blocks);
    return step;
  }

  addCompaction({ record, time, blocks, window, kind, ...stated }: CompactionDraft): number {
    const { trigger = null, recordedTokensBefore = null, ...others } = stated;
    const facts = { kind, trigger, recordedTokensBefore, ...others };
    const before = { tokens: this.tally.lastCall?.tokens ?? null, window: this.window() };
    const step = this.addStep({ type: 'compaction', time, records: [], blocks: [] });
    insertCompaction(this.store, this.key, step, facts, before);
    this.recentFacts.set(step, facts);
    const reason = facts.kind === 'micro' ? 'prune' : 'compaction';
    this.epochs.save({ firstStep: step, reason, appendsFrom: step + 1, carried: mergeEntries(window) });
    this.addBlocks(step, record, blocks);
    this.summary.compactionCount++;
    this.tally.unmeasuredFrom ??= step;
    return step;
  }

  amendCompaction(window: WindowEntry[]): void {
    const step = this.steps - 1;
    this.change(step);
    this.epochs.save({ ...(this.epochs.at(step) as Epoch), carried: mergeEntries(window) });
  }

  setPreamble({ record, blocks, keeps }: PreambleDraft): number {
    const count = this.tally.preambles?.length ?? 0;
    const stored: StoredStep = { type: 'system', time: null, records: [], blocks: [] };
    if (keeps && count > 0) {
      const current = loadPreamble(this.store, this.key, count - 1);
      stored.records = current.records;
      stored.blocks = current.blocks.filter(keeps);
    }
    appendBlocks(stored, record, blocks);
    if (keeps) stored.blocks = latestOfEachName(stored.blocks);
    this.addPreamble(stored);
    return count;
  }

  restorePreamble(number: number): void {
    this.addPreamble(loadPreamble(this.store, this.key, number));
  }

  addBlocks(step: number, record: SourceRecord | null, blocks: BlockDraft[]): void {
    const stored = this.change(step);
    appendBlocks(stored, record, blocks);
    if (stored.type === 'compaction') return;
    for (const { kind, uncounted } of blocks) {
      if (kind === 'tool-call' && !uncounted) this.count('toolCalls');
      else if (kind === 'tool-result' && !uncounted) this.count('toolResults');
    }
    if (this.summary.title === null) this.titleFrom(blocks.find(({ kind }) => kind === 'prompt')?.pieces);
  }

  recordCall(step: number, call: ModelCall): void {
    if (!(call.contextTokens > 0)) return;
    const { summary, tally } = this;
    const stored = this.change(step);
    // A response that is logged in parts repeats its usage, with the output counted so far.
    const earlier = stored.call?.outputTokens ?? -1;
    stored.call = earlier > (call.outputTokens ?? -1) ? { ...call, outputTokens: earlier } : call;
    summary.model = call.model ?? summary.model;
    summary.peakContextTokens = Math.max(summary.peakContextTokens ?? 0, call.contextTokens);
    if (summary.own && step >= summary.own.firstStep) {
      summary.own.peakContextTokens = Math.max(summary.own.peakContextTokens ?? 0, call.contextTokens);
    }
    if (step >= (tally.lastCall?.step ?? 0)) tally.lastCall = { step, tokens: call.contextTokens };
    if (tally.unmeasuredFrom !== null && step > tally.unmeasuredFrom) {
      measureCompactions(this.store, this.key, tally.unmeasuredFrom, step, call.contextTokens);
      tally.unmeasuredFrom = null;
    }
  }

  relabel(step: number, from: BlockKind, to: BlockKind): void {
    for (const block of this.change(step).blocks) if (block.kind === from) block.kind = to;
    if (to === 'prompt' && this.summary.title === null) {
      const prompts = this.readStep(step).blocks.filter(({ kind }) => kind === to);
      this.titleFrom(prompts.map(({ text }) => text));
    }
  }

  replaceBlock(step: number, block: number, draft: BlockDraft): void {
    const stored = this.change(step);
    stored.blocks[block] = { ...storeBlock(draft, stored, null), line: stored.blocks[block]?.line };
  }

  count(what: Exclude<keyof SessionCounts, 'peakContextTokens'>): void {
    this.summary[what]++;
    if (this.summary.own) this.summary.own[what]++;
  }

  endInheritedPart(line: number | null): void {
    const counts = {
      userPrompts: 0,
      assistantResponses: 0,
      toolCalls: 0,
      toolResults: 0,
      peakContextTokens: null,
    };
    this.summary.own = { ...counts, firstStep: this.steps, firstLine: line };
  }

  continueFrom(window: WindowEntry[], reason: Exclude<EpochReason, 'compaction'>): void {
    this.reviseDetour(this.steps, { window, reason });
  }

  reviseDetour(step: number, detour: Parameters<SessionWriter['reviseDetour']>[1]): void {
    if (step < this.steps) this.change(step);
    if (detour) {
      const { window, reason } = detour;
      this.epochs.save({ firstStep: step, reason, appendsFrom: step, carried: mergeEntries(window) });
    } else this.epochs.remove(step);
  }

  addEvent<Data extends EventData>(data: Data, at: { time: number | null; line?: number | null }): void {
    this.store.run(
      'INSERT INTO events (session, type, step, line, time, data) VALUES (?, ?, ?, ?, ?, ?)',
      this.key,
      data.type,
      this.steps - 1,
      at.line ?? null,
      at.time === null ? null : Math.round(at.time),
      JSON.stringify(data),
    );
  }

  observeGuards(guards: ObservedGuards, at: { time: number | null; line?: number | null }): void {
    for (const { event, time } of saveObservedGuards(this.store, this.key, guards, at.time))
      this.addEvent(event, { ...at, time });
  }

  restoreGuards(guards: ObservedGuards): void {
    saveObservedGuards(this.store, this.key, guards, null);
  }

  window(step?: number): WindowEntry[] {
    return windowInEpoch(this.epochs.at(step ?? this.steps), step ?? this.steps - 1);
  }

  readStep(step: number): Step {
    return toLazyStep(step, this.stored(step), this.log.parseRecord);
  }

  remember(key: string, value: number): void {
    this.ids.set(key, value);
  }

  recall(key: string): number | undefined {
    return this.ids.get(key);
  }

  flush(): void {
    let firstChanged = this.steps;
    for (const step of this.unsaved) {
      const stored = this.stored(step);
      if (step < this.savedSteps) this.log.update(step, stored);
      else this.log.insert(step, stored);
      if (stored.type === 'compaction')
        describeCompaction(this.store, this.key, step, this.factsAt(step) as CompactionFacts, stored);
      firstChanged = Math.min(firstChanged, step);
    }
    if (this.unsaved.size > 0) this.updateTimeline(firstChanged);
    this.unsaved.clear();
    this.savedSteps = this.steps;
    this.forgetBefore(this.steps - RECENT_STEPS);
    this.ids.save();
    saveRecorderState(this.store, this.key, this.summary, this.tally);
  }

  private updateTimeline(fromStep: number): void {
    const { summary, epochs, timeline } = this;
    extendTimeline(timeline, {
      fromStep,
      steps: summary.steps,
      epochStart: epochs.at(fromStep - 1)?.firstStep ?? 0,
      epochs: epochs.from(fromStep),
      step: (step) => this.stored(step),
      recordedAfter: (step) => this.factsAt(step)?.recordedTokensAfter,
      preambleTokens: (step) => preambleTokensAt(this.tally, step),
      calibration: this.tally.calibration,
    });
    summary.scale = fittedScale(this.tally.calibration);
    summary.sparkline = sparkline(timeline, summary);
  }

  private factsAt(step: number): CompactionFacts | null {
    if (this.stored(step).type !== 'compaction') return null;
    return this.recentFacts.get(step) ?? compactionFacts(this.store, this.key, step);
  }

  private forgetBefore(first: number): void {
    for (const byStep of [this.recent, this.recentFacts])
      for (const step of byStep.keys()) if (step < first) byStep.delete(step);
    this.epochs.forgetBefore(first);
    this.timeline.keepLast(RECENT_STEPS, this.steps);
  }

  private titleFrom(pieces: BlockDraft['pieces'] | undefined): void {
    const text = pieces?.find((piece) => typeof piece === 'string' && piece.trim() !== '');
    if (typeof text === 'string') this.describe({ title: text });
  }

  /** It holds from the step that the next call will answer, so that the window there is that call's request. */
  private addPreamble(stored: StoredStep): void {
    const last = this.steps - 1;
    const awaitsAnswer = last >= 0 && this.stored(last).type !== 'assistant';
    if (awaitsAnswer) this.change(last);
    const step = awaitsAnswer ? last : this.steps;
    this.tally.preambles ??= [];
    insertPreamble(this.store, this.key, this.tally.preambles.length, step, stored);
    this.tally.preambles.push([step, stored.blocks.reduce((sum, { tokens }) => sum + tokens, 0)]);
  }

  private addStep(stored: StoredStep): number {
    const { summary } = this;
    this.recent.set(summary.steps, stored);
    if (stored.time !== null) {
      summary.startedAt = Math.min(summary.startedAt ?? stored.time, stored.time);
      summary.lastActivityAt = Math.max(summary.lastActivityAt ?? stored.time, stored.time);
    }
    return summary.steps++;
  }

  private stored(step: number): StoredStep {
    return this.recent.get(step) ?? this.log.load(step);
  }

  private change(step: number): StoredStep {
    const stored = this.stored(step);
    this.recent.set(step, stored);
    this.unsaved.add(step);
    return stored;
  }
}
