import { type BlockEntry, windowItems } from '../../../../shared/model/window';
import { groupedBy } from '../../../support/lists';
import { firstAfter } from '../../by-step';
import { Holdings } from '../../holdings';
import { type Pair, pairsIn } from '../provider/pairs';
import type { Observation, Rule, RuleInput } from '../rule';

/** Those of which a half outlasts a compaction or comes after it. A long session has too many others to hold. */
function* pairsAtRisk({ reader, steps, compactions }: RuleInput): Generator<Pair> {
  const isCarried = new Uint8Array(steps.length);
  for (const { step } of compactions)
    for (const item of windowItems(reader.window(step))) isCarried[item.step] = 1;
  for (const pair of pairsIn(steps)) {
    const [call, result] = [pair.call.step, pair.result.step];
    const spansCut = firstAfter(compactions, call - 1) !== firstAfter(compactions, result - 1);
    if (spansCut || isCarried[call] || isCarried[result]) yield pair;
  }
}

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
    const pairs = groupedBy(pairsAtRisk(input), ({ call }) => call.step);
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
