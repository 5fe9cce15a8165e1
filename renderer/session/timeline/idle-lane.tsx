import { memo, type ReactNode } from 'react';
import { CACHE_LIFE_MS } from '../../../shared/model/step';
import type { TimelineBucket } from '../../../shared/model/timeline';
import type { TimelineScale } from '../../app/feature';
import { setStep } from '../../app/router';
import { formatDuration, Lane, LaneSpan } from '../../ui';

const MAX_SPANS = 80;

export const IdleLane = memo(function IdleLane({
  buckets,
  scale,
}: {
  buckets: TimelineBucket[];
  scale: TimelineScale;
}): ReactNode {
  const idle = buckets.filter((bucket) => bucket.longestGapMs >= CACHE_LIFE_MS);
  if (idle.length === 0) return null;
  const longest = idle
    .filter((bucket) => bucket.toStep >= scale.fromStep && bucket.fromStep <= scale.toStep + 1)
    .sort((a, b) => b.longestGapMs - a.longestGapMs)
    .slice(0, MAX_SPANS);
  return (
    <Lane label="Idle">
      {longest.map(({ fromStep, toStep, longestGapMs }) => (
        <LaneSpan
          key={fromStep}
          from={scale.xOfStep(scale.axis === 'time' ? Math.max(0, fromStep - 1) : fromStep)}
          to={scale.xOfStep(toStep)}
          title={`Idle for ${formatDuration(longestGapMs)} ${fromStep === toStep ? `before step ${toStep}` : `within steps ${fromStep}–${toStep}`}`}
          onClick={() => setStep(fromStep)}
        >
          {formatDuration(longestGapMs)}
        </LaneSpan>
      ))}
    </Lane>
  );
});
