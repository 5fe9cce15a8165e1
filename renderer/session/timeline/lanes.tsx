import { type CSSProperties, type ReactNode, useMemo } from 'react';
import type { SessionProps } from '../../app/feature';
import { isGesturing } from '../../app/gesturing';
import { contributions } from '../../app/registry';
import { Slots } from '../../app/slots';
import { LaneShift, useSettled } from '../../ui';
import { IdleLane } from './idle-lane';
import type { Range } from './range';
import type { TimelineView } from './use-timeline';

/** Stretched further, a mark would pass for a span. */
const MAX_STRETCH = 4;

function shiftOf(drawn: Range, shown: Range): CSSProperties | undefined {
  if (drawn === shown) return undefined;
  const span = shown.to - shown.from;
  const stretch = (drawn.to - drawn.from) / span;
  if (stretch > MAX_STRETCH) return { display: 'none' };
  return { transform: `translateX(${(100 * (drawn.from - shown.from)) / span}%) scaleX(${stretch})` };
}

/** Placing every span anew takes too much of a frame, so a zoom or a pan moves them as one until it rests. */
export function Lanes({ session, overview, step, view }: SessionProps & { view: TimelineView }): ReactNode {
  const { buckets, scale, range } = view;
  const latest = useMemo(() => ({ buckets, scale, range }), [buckets, scale, range]);
  const settled = useSettled(latest);
  const isAlike = settled.scale.axis === scale.axis && settled.scale.width === scale.width;
  const drawn = isGesturing() && isAlike ? settled : latest;
  const lanes = useMemo(
    () => (
      <>
        <IdleLane buckets={drawn.buckets} scale={drawn.scale} />
        <Slots of={contributions('timelineLanes')} props={{ session, overview, step, scale: drawn.scale }} />
      </>
    ),
    [session, overview, step, drawn],
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take focus
    <section className="timeline-lanes" aria-label="Lanes" tabIndex={0}>
      <LaneShift value={shiftOf(drawn.range, range)}>{lanes}</LaneShift>
    </section>
  );
}
