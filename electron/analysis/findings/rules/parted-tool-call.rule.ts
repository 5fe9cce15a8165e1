import type { BlockEntry } from '../../../../shared/model/window';
import { groupedBy } from '../../../support/lists';
import { Holdings } from '../../holdings';
import { type Pair, pairsIn } from '../provider/pairs';
import type { Observation, Rule } from '../rule';

function holds(window: Holdings, { step, block }: BlockEntry): boolean {
  return window.has(step, block) || window.isPruned(step);
}

function parted(step: number, { tool, call, result }: Pair, keptCall: boolean): Observation {
  return {
    severity: 'error',
    step,
    message: keptCall
      ? `The compaction kept a ${tool} call and removed its result.`
      : `The compaction removed a ${tool} call, and its result is in the window.`,
    evidence: [
      { text: 'Call', step: call.step },
      { text: 'Result', step: result.step },
    ],
  };
}

export default {
  name: 'parted-tool-call',
  title: 'Tool call parted from its result',
  explanation:
    'Providers refuse a request that holds a tool result without its call, or a call without its result, so the session fails or the agent has to patch the window.',
  *check(input) {
    if (input.compactions.length === 0) return;
    const pairs = groupedBy(pairsIn(input.steps), ({ call }) => call.step);
    for (const { step } of input.compactions) {
      const windows = input.reader.compactionWindows(step);
      const [before, after] = [new Holdings(windows.before), new Holdings(windows.after)];
      for (const pair of [...before.steps()].flatMap((held) => pairs.get(held) ?? [])) {
        const arrivesLater = pair.result.step > step;
        if (!holds(before, pair.call) || !(arrivesLater || holds(before, pair.result))) continue;
        const keptCall = holds(after, pair.call);
        if (keptCall !== (arrivesLater || holds(after, pair.result))) yield parted(step, pair, keptCall);
      }
    }
  },
} satisfies Rule;
