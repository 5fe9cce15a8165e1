import type { Harm } from '../../../../shared/model/diagnosis';
import type { UsageTotal } from '../../../../shared/model/events';
import type { CompactionLoss } from '../../../../shared/model/loss';
import type { LazyStep } from '../../../../shared/model/step';
import { addSpending, costOf, type MeasuredSlice, noSpending } from '../../../../shared/model/usage';
import { type Epoch, windowItems } from '../../../../shared/model/window';
import { estimateTokens } from '../../../support/tokens';
import { MomentReader } from '../../actions/moments';
import type { SessionView } from '../../session-view';
import { inputRate, type PricedCall, priceCall } from '../prices';
import { CacheMisses } from './cache-misses';
import { type HeldCall, totalClaims, usageTotalOf } from './calls';
import { Carrying, type Share } from './carrying';
import { Loads } from './loads';
import { Mishaps } from './mishaps';
import { type Slice, Slices } from './slices';
import type { Topics } from './topics';

type Loss = Pick<CompactionLoss, 'step' | 'verdict' | 'headline' | 'harms' | 'rereadTokens'>;

export interface Measuring {
  view: SessionView;
  steps: Iterable<LazyStep>;
  calls: HeldCall[];
  /** The keys of the calls that another session counts. */
  countedElsewhere: Set<number>;
  losses: Loss[];
  topics: Topics;
}

/** A session's figures, from one pass over its steps. Its calls decide where all else belongs. */
export function measureSession(input: Measuring): MeasuredSlice[] {
  // Nobody paid for a simulation's calls.
  if (input.view.session.origin === 'simulated') return [];
  return new Measurer(input).run();
}

/** Whatever happens between two calls goes with the later one, and so is left out where that is a copy. */
class Measurer {
  private readonly slices = new Slices();
  private readonly carrying = new Carrying();
  private readonly misses = new CacheMisses();
  private readonly moments = new MomentReader();
  private readonly loads: Loads;
  private readonly mishaps: Mishaps;
  private readonly sharesByStep: Share[][][] = [];
  private readonly counted = noSpending();
  private readonly total: UsageTotal | undefined;
  private preamble: Share[] = [];
  private waiting: { losses: Loss[]; harms: Harm[] } = { losses: [], harms: [] };
  /** Of the latest response. Null for one that is counted elsewhere. */
  private slice: Slice | null | undefined;
  private model: string | null;

  constructor(private readonly input: Measuring) {
    const { project, scale, relation, model } = input.view.session;
    this.loads = new Loads(this.carrying, project, scale);
    this.mishaps = new Mishaps(input.topics, relation !== 'subagent' && relation !== 'summarizer');
    this.model = model;
    this.total = usageTotalOf(input.view);
  }

  run(): MeasuredSlice[] {
    const { view, steps, calls, losses } = this.input;
    const epochs = new Map(view.epochs().map((epoch) => [epoch.firstStep, epoch]));
    const preambles = preamblesOf(view);
    const callAt = new Map(calls.filter(({ isSide }) => !isSide).map((held) => [held.step, held]));
    const lossAt = new Map(losses.map((loss) => [loss.step, loss]));
    const harms = losses.flatMap((loss) => loss.harms).sort((a, b) => b.step - a.step);
    for (const step of steps) {
      const epoch = epochs.get(step.step);
      const preamble = preambles.get(step.step);
      const loss = lossAt.get(step.step);
      if (epoch?.appendsFrom === step.step) this.enter(epoch);
      if (preamble) this.setPreamble(preamble);
      if (loss) this.waiting.losses.push(loss);
      while (harms.at(-1)?.step === step.step) this.waiting.harms.push(harms.pop() as Harm);
      const held = callAt.get(step.step);
      if (held) this.call(held);
      else if (step.type === 'assistant' && step.sent) this.responseWithoutUsage(step);
      this.add(step);
      if (epoch && epoch.appendsFrom > step.step) this.enter(epoch);
    }
    this.finish();
    return this.slices.finished();
  }

  private add(step: LazyStep): void {
    const moments = this.moments.read(step);
    for (const moment of moments) this.mishaps.see(moment);
    const shares = this.loads.ofStep(step, moments);
    this.sharesByStep[step.step] = shares;
    for (const ofBlock of shares) this.carrying.hold(ofBlock);
  }

  private enter({ reason, carried }: Epoch): void {
    const { carrying } = this;
    if (reason === 'compaction' || reason === 'prune') this.misses.noteCompaction();
    carrying.empty();
    carrying.hold(this.preamble);
    for (const { step, block, stub } of windowItems(carried)) {
      const shares = this.sharesByStep[step] ?? [];
      if (stub !== undefined)
        carrying.hold([[carrying.load('content', 'tool-result'), estimateTokens(stub)]]);
      else carrying.hold(block === undefined ? shares.flat() : (shares[block] ?? []));
    }
  }

  private setPreamble(preamble: LazyStep): void {
    this.carrying.hold(this.preamble, -1);
    this.preamble = this.loads.ofPreamble(preamble);
    this.carrying.hold(this.preamble);
  }

  private call(held: HeldCall): void {
    const { step, time, call } = held;
    this.model = call.model ?? this.model;
    const priced = priceCall({ ...call, model: this.model }, time);
    const miss = this.misses.next(held, priced);
    const slice = this.count(held, priced);
    this.settle(slice, priced);
    if (!slice) return;
    this.carrying.carry(slice, step, call.contextTokens, inputRate(priced));
    if (miss)
      slice.add({ kind: 'miss', name: miss.cause, size: miss.tokens, step }, miss.tokens, miss.costUsd, 1);
  }

  /** Null for a call that another session counts. */
  private count({ key, step, time, call }: HeldCall, priced: PricedCall): Slice | null {
    if (this.input.countedElsewhere.has(key)) return null;
    const slice = this.sliceAt(time, call.model, step);
    addSpending(slice.figures, priced);
    addSpending(this.counted, priced);
    for (const pass of call.passes ?? []) {
      const model = pass.model ?? this.model;
      addSpending(this.sliceAt(time, model, step).figures, priceCall({ ...pass, model }, time));
    }
    return slice;
  }

  private responseWithoutUsage({ step, time, call }: LazyStep): void {
    const { own } = this.input.view.session;
    const isCopy = call?.replayed || (own !== null && step < own.firstStep);
    // Between calls that are logged, this is a message that the agent made up, or one that was cut off.
    if (!isCopy && this.input.calls.length > 1) return;
    const slice = isCopy ? null : this.sliceAt(time, null, step);
    if (slice && !this.total) slice.figures.unloggedCalls++;
    this.settle(slice, null);
  }

  /** Books what has happened since the last response. `answer` is the call that followed it. */
  private settle(slice: Slice | null, answer: PricedCall | null): void {
    const { losses, harms } = this.waiting;
    for (const harm of harms) this.mishaps.seeHarm(harm);
    const [arrivals, mishaps] = [this.loads.takeArrivals(), this.mishaps.take()];
    this.waiting = { losses: [], harms: [] };
    this.slice = slice;
    if (!slice) return;
    for (const load of arrivals) slice.add(load, 0, 0, 1);
    const cost = { tokens: answer?.inputTokens ?? 0, costUsd: answer && costOf(answer) };
    for (const mishap of mishaps) slice.figures.mishaps.push(Object.assign(mishap, cost));
    for (const { kind, confidence, step, costTokens } of harms) {
      const size = costTokens ?? 0;
      if (confidence === 'sure') slice.add({ kind: 'harm', name: kind, size, step }, size, 0, 1);
    }
    for (const { step, verdict, headline, harms, rereadTokens } of losses) {
      if (verdict !== 'harmful' && verdict !== 'costly') continue;
      const sure = harms.filter(({ kind, confidence }) => kind !== 'reread' && confidence === 'sure');
      const wastedTokens = sure.reduce((sum, { costTokens }) => sum + (costTokens ?? 0), rereadTokens);
      slice.figures.compactions.push({ step, verdict, headline, sureHarms: sure.length, wastedTokens });
    }
  }

  private finish(): void {
    const { lastActivityAt } = this.input.view.session;
    this.carrying.bookAll();
    this.settle(this.slice ?? null, null);
    for (const held of this.input.calls)
      if (held.isSide)
        this.count(held, priceCall({ ...held.call, model: held.call.model ?? this.model }, held.time));
    const isCopy = totalClaims(this.input.view).some(([key]) => this.input.countedElsewhere.has(key));
    if (this.total && !isCopy) this.countRest(this.total);
    // A session that has nothing of its own to count is still one of the day's sessions.
    if (this.slices.isEmpty) this.sliceAt(lastActivityAt, null, 0);
  }

  /** The part of a running total that no step accounts for, as so many calls of one size. */
  private countRest({ calls: all, sum }: UsageTotal): void {
    const { counted } = this;
    const { lastActivityAt: time } = this.input.view.session;
    const calls = Math.max(1, all - counted.calls);
    const each = (tokens: number | null, known: number): number => Math.max(0, (tokens ?? 0) - known) / calls;
    const average = {
      contextTokens: each(sum.contextTokens, counted.inputTokens),
      cachedTokens: each(sum.cachedTokens, counted.cachedTokens),
      cacheWriteTokens: each(sum.cacheWriteTokens, counted.cacheWriteTokens),
      outputTokens: each(sum.outputTokens, counted.outputTokens),
      model: sum.model ?? this.model,
    };
    if (average.contextTokens === 0) return;
    const { figures } = this.sliceAt(time, average.model, 0);
    addSpending(figures, priceCall(average, time), calls);
    for (const name of ['inputTokens', 'cachedTokens', 'cacheWriteTokens', 'outputTokens'] as const)
      figures[name] = Math.round(figures[name]);
  }

  private sliceAt(time: number | null, model: string | null, step: number): Slice {
    return this.slices.at(time ?? this.input.view.session.lastActivityAt, model ?? this.model, step);
  }
}

/** By the first step of each. */
function preamblesOf(view: SessionView): Map<number, LazyStep> {
  const preambles = new Map<number, LazyStep>();
  for (let one = view.preambleAt(view.session.steps); one; one = view.preambleAt(one.step - 1))
    preambles.set(one.step, one);
  return preambles;
}
