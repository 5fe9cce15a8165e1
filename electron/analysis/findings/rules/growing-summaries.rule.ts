import { runsOf, tokensOf } from '../measures';
import { type Rule, tokens } from '../rule';

const RUN_LENGTH = 3;
const GROWTH_EACH = 1.05;
const GROWTH_IN_ALL = 1.75;
const MAX_LISTED = 8;

export default {
  name: 'growing-summaries',
  title: 'Summaries keep growing',
  explanation:
    'Each summary carries the last one along and adds to it, so every compaction frees less. Give the summarizer a budget, or move lasting facts into notes.',
  *check({ reader, steps, compactions }) {
    const summaries = compactions
      // A tree's view is meant to grow up to its budget.
      .filter(({ summaryState, strategy }) => summaryState === 'readable' && strategy !== 'tree')
      .map(({ step }) => {
        const blocks = steps.get(step)?.blocks.filter(({ kind }) => kind === 'summary') ?? [];
        return { step, size: tokensOf(blocks) * reader.session.scale };
      });
    for (const run of runsOf(summaries, RUN_LENGTH, (a, b) => b.size > a.size * GROWTH_EACH)) {
      const [first, last] = [run[0], run.at(-1)];
      if (!first || !last || last.size < first.size * GROWTH_IN_ALL) continue;
      yield {
        severity: 'warning',
        step: last.step,
        message: `${run.length} summaries in a row grew, from about ${tokens(first.size)} to ${tokens(last.size)}.`,
        evidence: run.slice(-MAX_LISTED).map(({ step, size }) => ({ text: tokens(size), step })),
      };
    }
  },
} satisfies Rule;
