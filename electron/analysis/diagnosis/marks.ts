import { gravestFirst } from '../../../shared/model/diagnosis';
import type { CompactionLoss, LossMarks } from '../../../shared/model/loss';
import { groupedBy } from '../../support/lists';

const MARKS_PER_LANE = 400;

export function marksWithin(
  losses: Pick<CompactionLoss, 'verdict' | 'harms' | 'given'>[],
  fromStep: number,
  toStep: number,
): LossMarks {
  const stepsPerMark = Math.ceil((toStep - fromStep + 1) / MARKS_PER_LANE);

  /** Of those that share a place in a crowded lane, the first has it. */
  function thinned<Mark extends { step: number }>(marks: Mark[]): Mark[] | null {
    if (marks.length === 0) return null;
    const within = marks.filter(({ step }) => step >= fromStep && step <= toStep);
    if (within.length <= MARKS_PER_LANE) return within;
    const places = groupedBy(within, ({ step }) => Math.floor(step / stepsPerMark));
    return [...places.values()].flatMap((sharing) => sharing.slice(0, 1));
  }

  return {
    harmful: losses.filter(({ verdict }) => verdict === 'harmful').length,
    harms: thinned(gravestFirst(losses.flatMap(({ harms }) => harms))),
    given: thinned(losses.flatMap(({ given }) => given ?? [])),
  };
}
