import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { ReplaySpec } from '../../../shared/model/replay';
import {
  SUBJECT_INVARIANT_NAMES,
  SUMMARIZER_FAULTS,
  type Subject,
  type SubjectCall,
  type SubjectRecording,
  type SummarizerFault,
  subjectName,
} from '../../../shared/model/replay-subject';
import { type Random, seededRandom } from '../../support/random';
import { Board } from '../board';
import type { Log, ReplayControls, ReplayOutcome, ReplayProgress } from '../simulation';
import { faultsOn } from '../swarm';
import type { Logged } from './chat-log';
import type { Compactor } from './compactor';
import { Findings } from './findings';
import { Measures } from './measures';
import { saveRecording } from './recording';
import { shrink } from './shrink';
import { saveShrunk } from './shrunk-log';
import { type Call, Trial, type TrialSettings } from './trial';
import { describeChange, sizeOf } from './window';

const SAVE_INTERVAL_MS = 500;
const CHAOS_FAULT_CHANCE = 0.3;
const CHAOS_STREAM = 0xfa17;

export interface SubjectRunOptions extends ReplayControls {
  spec: ReplaySpec & { subject: Subject };
  log: Log<Logged>;
  compactor: Compactor;
  folder: string;
  signal: AbortSignal;
}

/** Feeds a log to a subject. A wrong answer is set aside and the run goes on, so that it finds all faults at once. */
export class SubjectRun {
  private readonly settings: TrialSettings;
  private readonly trial: Trial;
  private readonly chaos: Random | null;
  private readonly board = new Board(SUBJECT_INVARIANT_NAMES);
  private readonly measures = new Measures();
  private readonly sizes: number[] = [];
  private readonly calls: SubjectCall[] = [];
  private readonly findings = new Findings();
  private readonly counts = { batches: 0, summaries: 0, leftOverTrigger: 0, excused: 0 };

  constructor(private readonly options: SubjectRunOptions) {
    const { subject, engine, summarizer, chaos, seed } = options.spec;
    this.settings = {
      ...subject,
      budgetTokens: engine.budget,
      summarizer: summarizer === 'stub' ? 'stub' : 'offline',
    };
    this.trial = new Trial(options.compactor, this.settings);
    this.chaos = chaos ? seededRandom(seed ^ CHAOS_STREAM) : null;
  }

  async run(): Promise<ReplayOutcome> {
    const { log, compactor } = this.options;
    try {
      await this.feed();
      this.save(null);
      const shrunk = await this.shrinkFirst();
      const violations = this.findings.violations((step) => ({ step, line: log.lineOf(step) }));
      const view = this.trial.window.map(({ message }) => JSON.stringify(message)).join('\n');
      return { ...this.save(shrunk), violations, checks: this.board.totals(), view, shrunk };
    } finally {
      compactor.stop();
    }
  }

  private async feed(): Promise<void> {
    const { trial, sizes, options } = this;
    let savedAt = performance.now();
    for (const logged of options.log.messages()) {
      const step = sizes.length;
      this.board.moveTo(step);
      if (!this.board.violated) this.measures.noteMessage(logged, trial.tokens);
      trial.add(logged.message);
      const call = trial.isDue ? await trial.compact(this.nextFault()) : null;
      sizes.push(trial.tokens);
      if (call) this.note(call, step);
      if (call?.failed) return;
      if (performance.now() - savedAt < SAVE_INTERVAL_MS) continue;
      this.save(null);
      await yieldToEvents();
      options.signal.throwIfAborted();
      savedAt = performance.now();
    }
  }

  private nextFault(): SummarizerFault | null {
    const drawn = this.chaos?.chance(CHAOS_FAULT_CHANCE)
      ? this.chaos.pick(faultsOn(this.options.spec.seed, SUMMARIZER_FAULTS))
      : null;
    return this.settings.summarizerFault ?? drawn;
  }

  private note(call: Call, step: number): void {
    const { before, after, breaches, summaries } = call;
    const { board, counts, trial } = this;
    for (const name of call.checked)
      board.check(name, breaches.find(({ invariant }) => invariant === name)?.message ?? null);
    this.findings.note(call, step);
    this.calls.push({
      step,
      tokens: [sizeOf(before), after && sizeOf(after)],
      messages: [before.length, after?.length ?? null],
      summarizerFault: summaries > 0 || call.failed ? call.summarizerFault : null,
      broke: breaches.map(({ invariant }) => invariant),
    });
    counts.batches += Number(call.changedAnything);
    counts.summaries += summaries;
    counts.excused += Number(call.isExcused);
    counts.leftOverTrigger += Number(after !== null && trial.tokens > trial.triggerTokens);
    if (!board.violated) this.measures.noteCall(call);
    if (breaches.length > 0 && !call.failed) trial.recoverFrom(call);
  }

  private async shrinkFirst(): Promise<SubjectRecording['shrunk']> {
    const { spec, log, compactor, shrinkTo } = this.options;
    if (!shrinkTo) return null;
    const smallest = await shrink(compactor, this.settings, this.findings, () => log.messages());
    return smallest && saveShrunk(smallest, spec.subject.code, shrinkTo);
  }

  private save(shrunk: SubjectRecording['shrunk']): ReplayProgress {
    const { spec, folder, onProgress } = this.options;
    const { sizes, calls, counts } = this;
    const totals = {
      name: subjectName(spec.subject.code),
      budgetTokens: this.settings.budgetTokens,
      triggerTokens: this.trial.triggerTokens,
      skipped: spec.subject.skip,
      calls: calls.length,
      callsLeftOverTrigger: counts.leftOverTrigger,
      callsExcused: counts.excused,
      ...this.measures.totals(),
    };
    const breaches = this.findings.all.map(({ at: step, call, breach }) => ({
      invariant: breach.invariant,
      step,
      ...describeChange(call.before, call.after, breach.culprit),
    }));
    this.board.save(folder);
    saveRecording(folder, { totals, sizes, calls, breaches, shrunk });
    const progress = {
      steps: sizes.length,
      nodes: 0,
      batches: counts.batches,
      summarizerCalls: counts.summaries,
      restartSteps: [],
      subject: totals,
    };
    onProgress?.(progress);
    return progress;
  }
}
