import type { StrategyName } from '../../../shared/model/compaction-settings';
import { CACHE_LIFE_MS } from '../../../shared/model/step';
import type { NewMessage } from '../../engine/append';
import { Engine } from '../../engine/engine';
import type { LiveWindow } from '../../engine/live-window';
import type { WindowMessage } from '../../engine/strategies/strategy';
import { extractiveSummarizer } from '../../engine/summarizers/extractive';
import type { WindowToSend } from '../../engine/window-request';
import { Store } from '../../store/store';
import { seededRandom } from '../../support/random';
import { estimateTokens } from '../../support/tokens';
import { toNewMessage, withTexts } from '../engine/conversation';
import { SimulatedClock } from '../simulated-clock';
import { SYNTHETIC_START } from '../synthetic';
import { type CallSize, type Checkpoint, checkpointOf, type Piece, type PolicyRun } from './policy-run';
import type { Cue, Script } from './script';

/** No model answers this fast, so such a gap is not known. It is taken to outlast a rest. */
const LEAST_REAL_GAP_MS = 500;
const ASSUMED_GAP_MS = 60_000;
/** Each attempt reads the whole window, so asking a policy that frees little at every call would take quadratic time. */
const GROWTH_BEFORE_ASKING_AGAIN = 0.1;
const LONG_WINDOW_MESSAGES = 1000;
export const HISTORY_TEXT = '[Earlier conversation that is not in the log]';

/** Runs the real engine through a script, on a store of its own. `onCall` may throw to stop it. */
export async function simulatedRun(
  script: Script,
  strategy: StrategyName,
  budgetTokens: number,
  onCall: () => void,
): Promise<PolicyRun> {
  const store = Store.temporary();
  try {
    const run = new SimulatedRun(store, script, strategy, budgetTokens);
    for (const cue of script.cues) {
      if (cue.isCall) {
        await run.call(cue);
        onCall();
      }
      run.add(cue);
    }
    // Without the engine, which holds its last window.
    const { calls, cuts, triggerTokens, checkpoints } = run;
    return { calls, cuts, triggerTokens, checkpoints };
  } finally {
    store.close();
  }
}

class SimulatedRun implements PolicyRun {
  readonly calls: CallSize[] = [];
  readonly cuts: number[] = [];
  readonly checkpoints: Checkpoint[] = [];
  readonly triggerTokens: number;
  private readonly clock = new SimulatedClock(SYNTHETIC_START);
  private readonly engine: Engine;
  private readonly id: string;
  /** For each step of the engine's session, the step that it copies. */
  private readonly sources = new Map<number, number>();
  /** Below the trigger the engine does nothing, so it is given its messages only when that is reached. */
  private unsent: Cue[] = [];
  private tokens: number;
  /** Until then a guard would only refuse again. */
  private retryAt = 0;
  /** Above this size the engine is asked at once. */
  private overflowTokens = Infinity;
  /** How many new messages it takes before the engine is asked again. */
  private retryMessages = 0;
  private lastCallTime: number | null = null;

  constructor(
    store: Store,
    private readonly script: Script,
    strategy: StrategyName,
    budgetTokens: number,
  ) {
    const { scale, overheadTokens, historyTokens } = script;
    this.engine = new Engine({
      store,
      clock: this.clock,
      random: seededRandom(1),
      processes: { self: { pid: 1, host: 'simulated' }, liveness: () => 'alive' },
      countTokens: (text) => Math.round(estimateTokens(text) * scale),
      summarizer: () => extractiveSummarizer,
    });
    const settings = { strategy, budgetTokens, review: 'never', toolSchemaTokens: overheadTokens } as const;
    this.id = this.engine.create({ origin: 'simulated', settings });
    if (historyTokens > 0) {
      // As a summary, it is not mistaken for the first messages, which would be kept.
      const block = { kind: 'summary', text: HISTORY_TEXT, unreadable: true, tokens: historyTokens } as const;
      this.engine.append(this.id, [{ role: 'user', blocks: [block] }]);
    }
    const { tokens, limits } = this.engine.peek(this.id);
    this.tokens = tokens;
    this.triggerTokens = limits.triggerTokens;
  }

  add(cue: Cue): void {
    if (cue.blockTokens.length === 0) return;
    this.unsent.push(cue);
    for (const tokens of cue.blockTokens) this.tokens += tokens;
  }

  async call({ step: { step, time } }: Cue): Promise<void> {
    const gapMs = time === null || this.lastCallTime === null ? 0 : time - this.lastCallTime;
    this.lastCallTime = time ?? this.lastCallTime;
    await this.clock.advance(gapMs < LEAST_REAL_GAP_MS ? ASSUMED_GAP_MS : gapMs);
    const hasWaited = this.clock.now() >= this.retryAt && this.unsent.length >= this.retryMessages;
    const isDue = this.tokens >= this.triggerTokens && (hasWaited || this.tokens > this.overflowTokens);
    const unchangedTokens = isDue ? await this.requestWindow(step) : Infinity;
    const warmTokens = gapMs > CACHE_LIFE_MS ? 0 : (this.calls.at(-1)?.tokens ?? 0);
    this.calls.push({ step, tokens: this.tokens, cachedTokens: Math.min(warmTokens, unchangedTokens) });
  }

  /** Returns the size of the window's start that is as it was. */
  private async requestWindow(step: number): Promise<number> {
    const { messages } = this.engine.append(this.id, this.unsent.map(toMessage));
    for (const [at, place] of messages.entries())
      this.sources.set(place.step, (this.unsent[at] as Cue).step.step);
    this.unsent = [];
    const before = this.engine.peek(this.id);
    const after = await this.engine.window(this.id);
    this.tokens = after.tokens;
    this.planNextRequest(after);
    if (after.compaction?.outcome !== 'committed') return Infinity;
    this.cuts.push(step - 1);
    this.checkpoints.push(
      checkpointOf(
        step,
        after.messages.flatMap((message) => this.pieceOf(message)),
      ),
    );
    return this.script.overheadTokens + sharedStartTokens(before, after);
  }

  private planNextRequest({ compaction, tokens, messages, limits }: WindowToSend): void {
    const isLong = messages.length > LONG_WINDOW_MESSAGES;
    const waits = compaction?.outcome !== 'refused' && (isLong || tokens >= limits.triggerTokens);
    const canStayInBudget = tokens <= (isLong ? limits.triggerTokens : limits.budgetTokens);
    this.retryAt = compaction?.retryAt ?? 0;
    this.retryMessages = waits ? Math.floor(messages.length * GROWTH_BEFORE_ASKING_AGAIN) : 0;
    const givesWay = compaction?.reason === 'rest' || (waits && canStayInBudget);
    this.overflowTokens = givesWay ? limits.budgetTokens : Infinity;
  }

  private pieceOf({ item, step }: WindowMessage): Piece[] {
    const source = this.sources.get(item.step);
    if (source !== undefined) return [{ ...item, step: source }];
    return step.blocks.filter(({ unreadable }) => !unreadable).map(({ text }) => ({ summary: text }));
  }
}

function toMessage({ step, blockTokens }: Cue): NewMessage {
  const blocks = withTexts(step).blocks.map((block, at) => ({ ...block, tokens: blockTokens[at] as number }));
  return toNewMessage({ ...step, blocks });
}

function sharedStartTokens(before: LiveWindow, after: LiveWindow): number {
  let tokens = 0;
  for (const [at, { item, tokens: own }] of after.messages.entries()) {
    const old = before.messages[at]?.item;
    if (old?.step !== item.step || old.stub !== item.stub) break;
    tokens += own;
  }
  return tokens;
}
