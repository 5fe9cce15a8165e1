import { DEFAULT_COMPACTION_SETTINGS } from '../../../shared/model/compaction-settings';
import {
  SUBJECT_INVARIANT_NAMES,
  type SubjectInvariant,
  type SubjectSettings,
  type SummarizerFault,
} from '../../../shared/model/replay-subject';
import { withThousands } from '../../../shared/model/thousands';
import { answeredId, type ChatMessage, isSystem } from './chat';
import { essentialsOf, essentialTokens, type Fault, judgeAnswer, type Verdicts } from './checks';
import type { Answer, Compactor, Failed, Question } from './compactor';
import { type Answered, align, type Entry, entryOf, sharedStart, sizeOf } from './window';

const ROUNDS_TO_SETTLE = 3;
/** A subject that leaves this many budgets has failed. Asking it at every message would take quadratic time. */
const HOPELESS_BUDGETS = 2;
const GROWTH_BEFORE_ASKING_AGAIN = 1.1;

export interface TrialSettings extends SubjectSettings, Pick<Question, 'budgetTokens' | 'summarizer'> {}

export interface Breach extends Fault {
  invariant: SubjectInvariant;
}

/** One call of the subject, judged. */
export interface Call {
  before: Entry[];
  after: Answered[] | null;
  failed: Failed | null;
  summarizerFault: SummarizerFault | null;
  summaries: number;
  elapsedMs: number;
  checked: SubjectInvariant[];
  /** In the order of the invariants. */
  breaches: Breach[];
  /** It left too much, where what has to be kept was over the budget by itself. */
  isExcused: boolean;
  changedAnything: boolean;
}

/** An agent's loop around a subject: its window grows by the log's messages, and the subject's answer replaces it. */
export class Trial {
  window: Entry[] = [];
  tokens = 0;
  readonly triggerTokens: number;
  private readonly unanswered = new Set<string>();
  private added = 0;
  private systemPrompt: string | null = null;
  private lastUser: Entry | null = null;
  private retryTokens = 0;
  private answersOverTrigger = 0;

  constructor(
    private readonly compactor: Compactor,
    private readonly settings: TrialSettings,
  ) {
    this.triggerTokens = Math.round(settings.budgetTokens * DEFAULT_COMPACTION_SETTINGS.thresholdRatio);
  }

  get isDue(): boolean {
    return this.unanswered.size === 0 && this.tokens > Math.max(this.triggerTokens, this.retryTokens);
  }

  add(message: ChatMessage): void {
    const entry = entryOf(message, this.added++);
    if (entry.origin === 0 && isSystem(message)) this.systemPrompt = entry.text;
    if (message.role === 'user') this.lastUser = entry;
    for (const { id } of entry.calls) this.unanswered.add(id);
    this.unanswered.delete(answeredId(message) ?? '');
    this.window.push(entry);
    this.tokens += entry.tokens;
  }

  /** Asks the subject, and goes on with its answer, right or wrong. */
  async compact(summarizerFault = this.settings.summarizerFault): Promise<Call> {
    const { budgetTokens, rules, skip } = this.settings;
    const { window: before, systemPrompt, lastUser } = this;
    const startedAt = performance.now();
    const answer = await this.ask(before, summarizerFault);
    const elapsedMs = performance.now() - startedAt;
    const after = 'failed' in answer ? null : align(before, answer.messages);
    const demands = { budgetTokens, rules, systemPrompt, lastUser };
    const verdicts: Verdicts = after ? judgeAnswer(before, after, demands) : {};
    const changedAnything = after !== null && sharedStart(after) < Math.max(before.length, after.length);
    let failed = 'failed' in answer ? answer.failed : null;
    if (after) this.replace(after);
    if (verdicts['within-budget'] && this.tokens > HOPELESS_BUDGETS * budgetTokens)
      this.retryTokens = this.tokens * GROWTH_BEFORE_ASKING_AGAIN;
    if (after && !skip.includes('no-endless-compaction')) {
      const settled = changedAnything ? await this.settle(summarizerFault) : null;
      if (settled && 'failed' in settled) failed = settled.failed;
      else verdicts['no-endless-compaction'] = settled;
    }
    verdicts.answers = failed;
    const checked = SUBJECT_INVARIANT_NAMES.filter(
      (name) => verdicts[name] !== undefined && !(skip as string[]).includes(name),
    );
    return {
      before,
      after,
      failed,
      summarizerFault,
      summaries: 'failed' in answer ? 0 : answer.summaries,
      elapsedMs,
      checked,
      breaches: checked.flatMap((invariant) => {
        const fault = verdicts[invariant];
        return fault ? [{ invariant, message: fault.message, culprit: fault.culprit }] : [];
      }),
      isExcused: after !== null && verdicts['within-budget'] === undefined,
      changedAnything,
    };
  }

  /** Goes on from a sound window in place of a wrong answer, so that no fault is blamed on an earlier one. */
  recoverFrom({ before }: Call): void {
    this.replace(essentialsOf(before));
  }

  private replace(window: readonly Entry[]): void {
    this.window = [...window];
    this.tokens = sizeOf(window);
    this.retryTokens = 0;
  }

  private ask(window: readonly Entry[], summarizerFault: SummarizerFault | null): Promise<Answer> {
    const { budgetTokens, summarizer, timeoutSeconds } = this.settings;
    const messages = window.map(({ message }) => message);
    return this.compactor.ask({ messages, budgetTokens, summarizer, summarizerFault, timeoutSeconds });
  }

  /**
   * An agent that compacts until it is under the trigger would ask again at once. A sliding window stays past the
   * trigger after every message, so this is tried at the 1st, 2nd, 4th, 8th… such answer.
   */
  private async settle(
    summarizerFault: SummarizerFault | null,
  ): Promise<Fault | { failed: Failed } | null | undefined> {
    if (this.tokens <= this.triggerTokens) return null;
    if (essentialTokens(this.window, this.systemPrompt) > this.triggerTokens) return undefined;
    if (!Number.isInteger(Math.log2(++this.answersOverTrigger))) return undefined;
    let window = this.window;
    for (let round = 0; round < ROUNDS_TO_SETTLE; round++) {
      const answer = await this.ask(window, summarizerFault);
      if ('failed' in answer) return answer;
      const next = align(window, answer.messages);
      const isAtRest = next.length === window.length && sharedStart(next) === next.length;
      if (isAtRest || sizeOf(next) < this.tokens) return null;
      window = next;
    }
    const sizes = `from ${withThousands(this.tokens)} tokens to ${withThousands(sizeOf(window))}`;
    return {
      message: `Given its own answer ${ROUNDS_TO_SETTLE} more times, it rewrote it each time and went ${sizes}, past the trigger of ${withThousands(this.triggerTokens)}.`,
    };
  }
}
