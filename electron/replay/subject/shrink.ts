import { isDeepStrictEqual } from 'node:util';
import { learnSteps, maskedStep } from '../../analysis/export/session-masker';
import { Masker } from '../../support/secrets';
import type { ChatMessage } from './chat';
import { chatOf, type Logged } from './chat-log';
import { stepsOf } from './chat-steps';
import type { Compactor } from './compactor';
import type { Findings, Found } from './findings';
import {
  type Case,
  exchangeCount,
  withLowerBudget,
  withoutCall,
  withoutExchanges,
  withShorterText,
} from './reductions';
import { type Breach, type Call, Trial, type TrialSettings } from './trial';

const TIME_LIMIT_MS = 30_000;
/** Each log that still hangs costs a whole timeout, so hangs get a shorter one, and less time in all. */
const HANG = { timeLimitMs: 8000, leastTimeoutSeconds: 1, timesSlowestAnswer: 10 };

/** A log, the settings under which it breaks an invariant, and the call at which it does. */
export interface Reproduction {
  messages: ChatMessage[];
  settings: TrialSettings;
  call: Call;
  breach: Breach;
  masked: boolean;
}

interface Evidence extends Found {
  log(): ChatMessage[];
}

class Shrinker {
  private readonly deadline: number;
  /** Whether each log gets a new process, because the subject remembers earlier calls. */
  private restarts = false;
  private best: Reproduction | null = null;

  constructor(
    private readonly compactor: Compactor,
    private readonly target: Evidence,
    timeLimitMs: number,
  ) {
    this.deadline = performance.now() + timeLimitMs;
  }

  async run(settings: TrialSettings): Promise<Reproduction | null> {
    const start = await this.firstReproduction(settings);
    if (!start) return null;
    for (this.restarts of [false, true]) {
      this.best = start;
      const best = await this.reduce();
      if (this.restarts) return best;
      // The printed command starts a new process, so only what breaks a new one counts.
      if (best !== start && (await this.reproduce(best, true))) return best;
    }
    return start;
  }

  /** The window that broke mostly does so again. If not, the fault lies in how the subject got there. */
  private async firstReproduction(given: TrialSettings): Promise<Reproduction | null> {
    const { call, log } = this.target;
    for (const read of [() => call.before.map(({ message }) => message), log]) {
      const plain = asSaved(read());
      const masked = withMasks(plain);
      for (const messages of isDeepStrictEqual(masked, plain) ? [masked] : [masked, plain]) {
        for (const summarizerFault of new Set([null, call.summarizerFault])) {
          const settings = { ...given, summarizerFault };
          const found = await this.reproduce({ messages, settings, masked: messages === masked }, true);
          if (found) return found;
        }
      }
    }
    return null;
  }

  /** Replays a log as `replay` would, and cuts it off after the call that breaks the invariant. */
  private async reproduce(
    given: Pick<Reproduction, 'messages' | 'settings' | 'masked'>,
    restart: boolean,
  ): Promise<Reproduction | null> {
    if (restart) this.compactor.stop();
    const { invariant } = this.target.breach;
    const trial = new Trial(this.compactor, given.settings);
    for (const [at, message] of given.messages.entries()) {
      trial.add(message);
      if (!trial.isDue) continue;
      const call = await trial.compact();
      const [breach] = call.breaches;
      if (!breach) continue;
      if (breach.invariant === invariant && call.failed?.kind === this.target.call.failed?.kind)
        return { ...given, messages: given.messages.slice(0, at + 1), call, breach };
      if (call.failed) return null;
      trial.recoverFrom(call);
    }
    return null;
  }

  private get current(): Case {
    const { messages, settings } = this.best as Reproduction;
    return { messages, budgetTokens: settings.budgetTokens };
  }

  private get hasTime(): boolean {
    return performance.now() < this.deadline;
  }

  /** Takes the first candidate that still breaks the invariant. */
  private async adopt(candidates: Iterable<Case>): Promise<boolean> {
    const best = this.best as Reproduction;
    for (const { messages, budgetTokens } of candidates) {
      if (!this.hasTime) break;
      const settings = { ...best.settings, budgetTokens };
      const found = await this.reproduce({ ...best, messages, settings }, this.restarts);
      if (!found) continue;
      this.best = found;
      return true;
    }
    return false;
  }

  private async reduce(): Promise<Reproduction> {
    for (let before = null; before !== this.best && this.hasTime; ) {
      before = this.best;
      await this.dropExchanges();
      for (let at = this.current.messages.length - 1; at >= 0; at--)
        await this.adopt(withoutCall(this.current, at));
      await this.adopt(withLowerBudget(this.current));
      // Cutting single texts first would leave no slack for the other reductions.
      if (before !== this.best) continue;
      for (let at = 0; at < this.current.messages.length; at++)
        while (await this.adopt(withShorterText(this.current, at)));
    }
    return this.best as Reproduction;
  }

  /** Delta debugging: ever shorter runs of exchanges, from the end. */
  private async dropExchanges(): Promise<void> {
    for (let count = exchangeCount(this.current); count > 1 && this.hasTime; ) {
      count = Math.ceil(count / 2);
      for (let end = exchangeCount(this.current); end > 0 && this.hasTime; end -= count) {
        // A run leaves the opening alone, since hardly any log is valid without it.
        const first = count === 1 ? end - 1 : Math.max(2, end - count);
        end = Math.min(end, exchangeCount(this.current));
        if (first < end) await this.adopt(withoutExchanges(this.current, first, end - first));
      }
    }
  }
}

/** The messages as a replay reads them back from a file. */
function asSaved(messages: readonly ChatMessage[]): ChatMessage[] {
  return chatOf(stepsOf(messages)).map(({ message }) => message);
}

/** Before any text is cut, since half a secret is no longer known for one. */
function withMasks(messages: ChatMessage[]): ChatMessage[] {
  const masker = new Masker();
  const steps = stepsOf(messages);
  learnSteps(masker, steps);
  return chatOf(steps.map((step) => maskedStep(masker, step))).map(({ message }) => message);
}

/** A small log that breaks the first invariant that broke, in the same way. Null if the subject does not do it twice. */
export async function shrink(
  compactor: Compactor,
  settings: TrialSettings,
  findings: Findings,
  wholeLog: () => Iterable<Logged>,
): Promise<Reproduction | null> {
  const [first] = findings.all;
  if (!first) return null;
  const log = (): ChatMessage[] => {
    const messages: ChatMessage[] = [];
    for (const { message } of wholeLog()) if (messages.push(message) > first.at) break;
    return messages;
  };
  const target = { ...first, log };
  if (first.call.failed?.kind !== 'hang') return new Shrinker(compactor, target, TIME_LIMIT_MS).run(settings);
  const patience = Math.ceil((HANG.timesSlowestAnswer * findings.slowestAnswerMs) / 1000);
  const timeoutSeconds = Math.min(settings.timeoutSeconds, Math.max(HANG.leastTimeoutSeconds, patience));
  return new Shrinker(compactor, target, HANG.timeLimitMs).run({ ...settings, timeoutSeconds });
}
