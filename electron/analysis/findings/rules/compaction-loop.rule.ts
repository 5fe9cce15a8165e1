import type { Compaction } from '../../../../shared/model/compaction';
import { runsOf } from '../measures';
import type { Rule } from '../rule';

const LOOP_LENGTH = 3;
const MOST_RESPONSES_BETWEEN = 4;
const MAX_LISTED = 8;

export default {
  name: 'compaction-loop',
  title: 'Loop of compactions',
  explanation:
    'The window fills again almost at once, so the agent spends its time summarizing summaries and forgets more with each round. Usually it reads the same large file again after each one, or the trigger lies too close to the size after a compaction.',
  *check({ steps, compactions }) {
    const automatic = compactions.filter(
      ({ kind, trigger }) => kind === 'summary' && trigger !== 'manual' && trigger !== 'idle',
    );
    const responses = (from: Compaction, to: Compaction): number =>
      [...steps.between(from.step, to.step)].filter(({ type }) => type === 'assistant').length;
    for (const run of runsOf(automatic, LOOP_LENGTH, (a, b) => responses(a, b) <= MOST_RESPONSES_BETWEEN)) {
      yield {
        severity: 'warning',
        step: (run[LOOP_LENGTH - 1] as Compaction).step,
        message: `${run.length} compactions ran in a row, with at most ${MOST_RESPONSES_BETWEEN} responses between one and the next.`,
        evidence: run.slice(0, MAX_LISTED).map(({ step }, at) => ({ text: `Compaction ${at + 1}`, step })),
      };
    }
  },
} satisfies Rule;
