import type { ModelCall, StepInfo } from '../../../../shared/model/step';
import { CACHE_LIFE_MS } from '../../../../shared/model/step';
import { percent, type Rule, tokens } from '../rule';

const LEAST_CONTEXT_TOKENS = 20_000;
const WARM_SHARE = 0.5;
const COLD_SHARE = 0.25;

type Called = StepInfo & { call: ModelCall };

function causeOf(previous: Called, next: Called): string | null {
  if (previous.call.model !== next.call.model) return 'the model changed';
  const pauseMs = previous.time === null || next.time === null ? 0 : next.time - previous.time;
  if (pauseMs < CACHE_LIFE_MS) return null;
  const minutes = Math.round(pauseMs / 60_000);
  return `${minutes < 120 ? `${minutes} minutes` : `${Math.round(minutes / 60)} hours`} had passed`;
}

export default {
  name: 'cache-collapse',
  title: 'Prompt cache collapsed',
  explanation:
    'The provider read the prompt afresh, at full price and more slowly. A pause, a new model, or a change near the start of the prompt (tools, system prompt, a timestamp) does this; providers also miss now and then.',
  *check({ reader, steps }) {
    // A compaction or a rewind changes the prompt, and a miss after it is no news.
    const cuts = new Set(reader.epochs().map(({ firstStep }) => firstStep));
    let previous: Called | null = null;
    for (const step of steps) {
      if (cuts.has(step.step)) previous = null;
      if (!step.call) continue;
      const before = previous;
      const next = step as Called;
      previous = next;
      if (!before || before.call.cachedTokens === null || next.call.cachedTokens === null) continue;
      const reusable = Math.min(before.call.contextTokens, next.call.contextTokens);
      const wasWarm = before.call.cachedTokens >= before.call.contextTokens * WARM_SHARE;
      if (!wasWarm || reusable < LEAST_CONTEXT_TOKENS || next.call.cachedTokens > reusable * COLD_SHARE)
        continue;
      const cause = causeOf(before, next);
      const share = ({ cachedTokens, contextTokens }: ModelCall): string =>
        percent((cachedTokens ?? 0) / contextTokens);
      yield {
        severity: 'info',
        step: next.step,
        message: `The cached share fell from ${share(before.call)} to ${share(next.call)}, so ${tokens(reusable - next.call.cachedTokens)} were read again${cause ? `: ${cause}` : ''}.`,
        evidence: [before, next].map(({ step: at, call }) => ({
          text: `${tokens(call.cachedTokens ?? 0)} cached of ${tokens(call.contextTokens)}`,
          step: at,
        })),
      };
    }
  },
} satisfies Rule;
