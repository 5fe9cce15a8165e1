import type { FindingEvidence, Severity } from '../../../shared/model/findings';
import type { ChainBreak } from '../resume';
import type { Observation } from './rule';

const WITHOUT_COST = {
  none: 'A resume skips no message because of it.',
  passed: 'Nothing shows a resume over it, and a later compaction, rewind or break now comes first.',
  rewound: 'The size of the next call shows that the agent went back there, as after a rewind.',
};

/** `fault` is a sentence that says what is wrong with the record. */
export function chainObservation(
  { step, line, effect, cost }: ChainBreak,
  fault: string,
  evidence: FindingEvidence[] = [],
): Observation {
  if (!cost) {
    const message = `${fault} ${WITHOUT_COST[effect as keyof typeof WITHOUT_COST]}`;
    return { severity: 'info', step, line, message, evidence };
  }
  const severity: Severity = effect === 'lost' && cost.skipsTurn ? 'error' : 'warning';
  const share = `${cost.reached} of ${cost.total} ${cost.total === 1 ? 'message' : 'messages'}`;
  const outcome =
    effect === 'lost'
      ? `A resume reaches ${share}, and the agent was resumed and went on without the rest.`
      : `A resume reaches ${share}.`;
  const { skipped, summary } = cost;
  const costs = [
    { text: 'First skipped', step: skipped[0] },
    skipped.length > 1 && { text: 'Last skipped', step: skipped.at(-1) },
    summary !== null && { text: 'Summary that was written without them', step: summary },
  ];
  return { severity, step, line, message: `${fault} ${outcome}`, evidence: [...evidence, ...costs] };
}
