import type { CompactionTrigger } from '../../../shared/model/compaction';
import type { StrategyName } from '../../../shared/model/compaction-settings';
import { Attempt, type CompactionRequest } from '../../engine/attempt';
import type { LiveWindow } from '../../engine/live-window';
import type { SimulatedProcess } from './process';
import type { Request, World } from './world';

/** Overflows in a row that the policy could not mend, after which the agent drops its oldest turns. */
const OVERFLOWS_BEFORE_TRUNCATING = 10;
/** For a rival that saw a window below the trigger. */
const EARLY_TRIGGERS: CompactionTrigger[] = ['idle', 'idle', 'idle', 'overflow', 'manual', 'manual'];
const MAX_RIVAL_LAG_STEPS = 6;

/** Asks for its window before each model call. Messages go on arriving while it waits. */
export class Agent {
  truncations = 0;
  private process: SimulatedProcess;
  private request: Request | null = null;
  private overflows = 0;

  constructor(
    private readonly world: World,
    private readonly policy: StrategyName,
  ) {
    this.process = world.spawn();
  }

  /** `isOverBudget`: the provider would have refused the last window. */
  async ask(id: string, isOverBudget: boolean): Promise<void> {
    const { world } = this;
    if (this.process.diedAt !== null) this.process = world.spawn();
    else if (this.request && !this.request.hasEnded) return;
    const last = this.request?.result;
    const didAllItCould =
      last?.outcome === 'committed' || last?.outcome === 'no-range' || last?.reason === 'breaker';
    this.overflows = isOverBudget ? this.overflows + Number(didAllItCould) : 0;

    const engine = world.engineOf(this.process, id);
    if (this.overflows >= OVERFLOWS_BEFORE_TRUNCATING) {
      // Masking never removes a message, so sooner or later it is not enough.
      this.overflows = 0;
      this.truncations++;
      engine.configure(id, { strategy: 'truncate' });
      this.request = await world.start(this.process, id, () => engine.compact(id));
      engine.configure(id, { strategy: this.policy });
      return;
    }
    this.request = await world.start(this.process, id, async () =>
      isOverBudget
        ? engine.compact(id, { trigger: 'overflow' })
        : (await engine.window(id, { wait: false })).compaction,
    );
  }
}

/** Other processes that compact the same session. Each acts some steps after it looked at the window. */
export class Rivals {
  private waiting: { seen: LiveWindow; step: number }[] = [];

  constructor(
    private readonly world: World,
    private readonly policy: StrategyName,
  ) {}

  /** `isBusy`: a compaction is under way, which is when a race is most likely. */
  async act(step: number, seen: LiveWindow, isBusy: boolean): Promise<void> {
    const { faults } = this.world;
    for (let chances = isBusy ? 4 : 1; chances > 0; chances--) {
      if (faults.strikes('rival'))
        this.waiting.push({ seen, step: step + faults.random.between(0, MAX_RIVAL_LAG_STEPS) });
    }
    const due = this.waiting.filter((rival) => rival.step <= step);
    this.waiting = this.waiting.filter((rival) => rival.step > step);
    for (const rival of due) await this.compact(rival.seen);
  }

  private async compact(seen: LiveWindow): Promise<void> {
    const { world } = this;
    const { faults } = world;
    const { id } = seen.session;
    const process = world.spawn(faults.random.chance(0.3) ? 'elsewhere' : undefined);
    // The other policies seldom or never call a summarizer, so their cooldowns have to come from outside.
    const brokenModel = this.policy !== 'summary' && faults.strikes('failure');
    const cancellation = new AbortController();
    if (faults.strikes('cancel')) process.after(faults.seconds(0, 10), () => cancellation.abort());
    const isDue = seen.tokens >= seen.limits.triggerTokens && faults.random.chance(0.7);
    const request: CompactionRequest = {
      trigger: isDue ? 'auto' : faults.random.pick(EARLY_TRIGGERS),
      signal: cancellation.signal,
    };
    const { context } = world.engineOf(process, id, brokenModel);
    await world.start(process, id, () => new Attempt(context, seen, request).run());
  }
}
