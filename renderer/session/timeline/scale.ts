import type { TimelineBucket } from '../../../shared/model/timeline';
import type { TimelineScale } from '../../app/feature';
import { lastAtOrBelow } from '../bisect';
import type { Range } from './range';

export type Axis = TimelineScale['axis'];

/** The whole session's coarse buckets, with finer ones in place of those that they cover. */
export function withDetail(coarse: TimelineBucket[], fine: TimelineBucket[]): TimelineBucket[] {
  const [first, last] = [fine[0], fine.at(-1)];
  if (!first || !last) return coarse;
  const before = coarse
    .filter((bucket) => bucket.fromStep < first.fromStep)
    .map((bucket) =>
      bucket.toStep < first.fromStep
        ? bucket
        : { ...bucket, toStep: first.fromStep - 1, toTime: first.fromTime },
    );
  const after = coarse
    .filter((bucket) => bucket.toStep > last.toStep)
    .map((bucket) =>
      bucket.fromStep > last.toStep
        ? bucket
        : { ...bucket, fromStep: last.toStep + 1, fromTime: last.toTime },
    );
  return [...before, ...fine, ...after];
}

/** Null where the log has no times, or only one. A little is added, so that the last step has a width. */
export function timeExtent(buckets: TimelineBucket[]): Range | null {
  const from = buckets.find((bucket) => bucket.fromTime !== null)?.fromTime;
  const to = buckets.at(-1)?.toTime;
  return typeof from === 'number' && typeof to === 'number' && to > from
    ? { from, to: to + (to - from) / 200 }
    : null;
}

export function bucketAt(buckets: TimelineBucket[], step: number): TimelineBucket | undefined {
  return buckets[lastAtOrBelow(buckets, step, (bucket) => bucket.fromStep)];
}

/** Within a bucket of several steps, time is taken to pass evenly. */
function timeOfStep(buckets: TimelineBucket[], step: number, times: Range): number {
  const bucket = bucketAt(buckets, step);
  if (!bucket || step > bucket.toStep) return times.to;
  const [from, to] = [bucket.fromTime ?? times.from, bucket.toTime ?? times.from];
  return from + ((to - from) * (step - bucket.fromStep)) / Math.max(1, bucket.toStep - bucket.fromStep);
}

function stepOfTime(buckets: TimelineBucket[], time: number): number {
  const bucket =
    buckets[lastAtOrBelow(buckets, time, ({ fromTime }) => fromTime ?? Number.NEGATIVE_INFINITY)];
  if (!bucket) return 0;
  const { fromStep, toStep, fromTime, toTime } = bucket;
  if (fromTime === null || toTime === null || time >= toTime) return toStep;
  return (
    fromStep + Math.floor(Math.max(0, (time - fromTime) / (toTime - fromTime || 1)) * (toStep - fromStep))
  );
}

export function createScale(
  axis: Axis,
  range: Range,
  width: number,
  buckets: TimelineBucket[],
): TimelineScale {
  const times = timeExtent(buckets);
  const lastStep = buckets.at(-1)?.toStep ?? 0;
  const span = range.to - range.from || 1;
  const xOf = (value: number): number => ((value - range.from) / span) * width;
  const stepAt = (x: number): number => {
    const value = range.from + (x / (width || 1)) * span;
    return Math.max(0, Math.min(lastStep, axis === 'time' ? stepOfTime(buckets, value) : Math.floor(value)));
  };
  return {
    axis,
    width,
    // Several steps can share the first second.
    fromStep: stepAt(axis === 'time' ? -1 : 0),
    toStep: stepAt(width),
    stepAt,
    xOfStep: (step) => xOf(axis === 'time' && times ? timeOfStep(buckets, step, times) : step),
    xOfTime: (time) =>
      times && xOf(axis === 'time' ? time : time < times.from ? 0 : stepOfTime(buckets, time) + 1),
  };
}

/** The middle of a step's width; on the time axis a step is a moment. */
export function xOfCursor(scale: TimelineScale, step: number): number {
  return scale.xOfStep(scale.axis === 'step' ? step + 0.5 : step);
}
