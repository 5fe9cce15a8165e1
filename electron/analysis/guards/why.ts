import type { Explanation, GuardSpan } from '../../../shared/model/guard-history';
import { formatTokens } from '../format-tokens';
import type { SessionView } from '../session-view';
import { type GuardHistory, isAttempt } from './history';

export interface WindowState {
  step: number;
  tokens: number;
  /** Null where the log does not record it. */
  triggerTokens: number | null;
  /** Our engine logs every attempt; another agent may not. */
  isOurs: boolean;
  /** No call recorded its size, so the window may have been larger. */
  lacksOverhead?: boolean;
  /** The size at which the agent's nearest automatic compaction ran. */
  compactsAt?: { step: number; tokens: number } | undefined;
}

const LOCK_ENDINGS: Record<NonNullable<GuardSpan['ending']>, string> = {
  committed: 'committed',
  'no-range': 'found nothing to compact',
  refused: 'was refused',
  failed: 'failed',
  rejected: 'had its summary rejected',
  cancelled: 'was cancelled',
  lost: 'lost it without a commit',
};

/** One sentence on the time from a step until the next. What happened outranks what could not. */
export function explain({ spans, decisions }: GuardHistory, state: WindowState): Explanation {
  const { step, tokens, triggerTokens } = state;
  const here = decisions.filter((decision) => decision.step === step);
  const attempt = here.findLast(({ outcome }) => outcome === 'committed') ?? here.findLast(isAttempt);
  if (attempt) return { step, outcome: attempt.outcome, sentence: attempt.sentence };

  const inForce = spans.filter((span) => span.fromStep <= step && step <= span.toStep);
  const lock = inForce.findLast(({ lane }) => lane === 'lock');
  if (lock) {
    const ending = lock.ending ? `, and ${LOCK_ENDINGS[lock.ending]} at step ${lock.toStep}` : '';
    return { step, outcome: 'started', sentence: `A compaction was under way: ${lock.clause}${ending}.` };
  }
  const started = here.findLast(({ outcome }) => outcome === 'started');
  if (started) return { step, outcome: 'started', sentence: started.sentence };

  const size = `about ${formatTokens(tokens)} tokens${state.lacksOverhead ? ' without what is not logged' : ''}`;
  const [blocker] = inForce.toSorted((a, b) => b.toStep - a.toStep);
  if (triggerTokens !== null && tokens < triggerTokens && !(blocker && state.lacksOverhead)) {
    const sentence = `No compaction ${state.lacksOverhead ? 'ran' : 'was due'}: the window, ${size}, was below the trigger of ${formatTokens(triggerTokens)}.`;
    return { step, outcome: 'not-due', sentence };
  }
  if (blocker)
    return { step, outcome: 'blocked', sentence: `No automatic compaction could run: ${blocker.clause}.` };
  return { step, ...withoutGuards(state, size) };
}

function withoutGuards(
  { tokens, triggerTokens, isOurs, compactsAt }: WindowState,
  size: string,
): Omit<Explanation, 'step'> {
  if (triggerTokens !== null) {
    const why = isOurs
      ? 'the check runs when the agent next asks for its window'
      : 'the log records no attempt';
    const sentence = `No compaction ran although the window, ${size}, had reached the trigger of ${formatTokens(triggerTokens)}: ${why}.`;
    return { outcome: 'unexplained', sentence };
  }
  if (!compactsAt) {
    return {
      outcome: 'unexplained',
      sentence: `No compaction ran at ${size}, and the log records neither a trigger nor an attempt.`,
    };
  }
  const seen = `the agent compacted by itself at ${formatTokens(compactsAt.tokens)} (step ${compactsAt.step})`;
  return {
    outcome: tokens < compactsAt.tokens ? 'not-due' : 'unexplained',
    sentence: `No compaction ran at ${size}: the trigger is not logged, but ${seen}.`,
  };
}

export function explainStep(
  reader: SessionView,
  history: GuardHistory,
  step: number,
  isOurs: boolean,
): Explanation {
  const { total: tokens, unlogged } = reader.sizeAt(step);
  const automatic = reader
    .compactions()
    .flatMap(({ step: at, kind, trigger, tokensBefore }) =>
      kind === 'summary' && trigger === 'auto' && tokensBefore !== null
        ? { step: at, tokens: tokensBefore }
        : [],
    );
  const compactsAt = automatic.find((compaction) => compaction.step > step) ?? automatic.at(-1);
  return explain(history, {
    step,
    tokens,
    triggerTokens: reader.session.triggerTokens,
    isOurs,
    compactsAt,
    lacksOverhead: !isOurs && unlogged === null,
  });
}
