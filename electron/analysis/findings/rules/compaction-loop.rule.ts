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
    const followsSoon = (from: Compaction, to: Compaction): boolean => {
      let responses = 0;
      for (let step = from.step; step < to.step && responses <= MOST_RESPONSES_BETWEEN; step++)
        if (steps.get(step)?.type === 'assistant') responses++;
      return responses <= MOST_RESPONSES_BETWEEN;
    };
    for (const run of runsOf(automatic, LOOP_LENGTH, followsSoon)) {
      yield {
        severity: 'warning',
        step: (run[LOOP_LENGTH - 1] as Compaction).step,
        message: `${run.length} compactions ran in a row, with at most ${MOST_RESPONSES_BETWEEN} responses between one and the next.`,
        evidence: run.slice(0, MAX_LISTED).map(({ step }, at) => ({ text: `Compaction ${at + 1}`, step })),
      };
    }
  },
} satisfies Rule;
