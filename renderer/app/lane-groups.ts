import type { TimelineScale } from './feature';

const MARK_PX = 4;
const MAX_TITLE_LINES = 6;

export type Group<Mark> = [Mark, ...Mark[]];

/** The marks in view, grouped by the place that they share: a lane draws no more than it has room for. */
export function groupByPlace<Mark extends { step: number }>(
  marks: Mark[],
  scale: Pick<TimelineScale, 'fromStep' | 'toStep' | 'xOfStep'>,
  placePx: number = MARK_PX,
): [place: number, group: Group<Mark>][] {
  const groups = new Map<number, Group<Mark>>();
  for (const mark of marks) {
    if (mark.step < scale.fromStep || mark.step > scale.toStep) continue;
    const place = Math.floor(scale.xOfStep(mark.step) / placePx);
    if (!groups.get(place)?.push(mark)) groups.set(place, [mark]);
  }
  return [...groups];
}

/** The steps for which a lane asks: those in view, snapped outwards so that a small pan asks nothing new. */
export function stepsToAsk({ fromStep, toStep }: TimelineScale): { fromStep: number; toStep: number } {
  const page = 2 ** Math.ceil(Math.log2(Math.max(16, (toStep - fromStep) / 2)));
  return { fromStep: Math.floor(fromStep / page) * page, toStep: (Math.floor(toStep / page) + 1) * page };
}

export function groupTitle<Mark>(group: Mark[], lineOf: (mark: Mark) => string): string {
  const lines = group.slice(0, MAX_TITLE_LINES).map(lineOf);
  if (group.length > lines.length) lines.push(`and ${group.length - lines.length} more`);
  return lines.join('\n');
}
