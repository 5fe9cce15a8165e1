import { useMemo, useState } from 'react';
import type { Session } from '../../../shared/model/session';
import type { TimelineBucket } from '../../../shared/model/timeline';
import { usePacedCall } from '../../app/calls';
import type { TimelineScale } from '../../app/feature';
import { useParam } from '../../app/router';
import { buffered, fitted, panned, type Range, zoomed } from './range';
import { type Axis, createScale, timeExtent, withDetail } from './scale';

const WHOLE_BUCKETS = 2048;
const DETAIL_BUCKETS = 4096;
const MIN_SPAN: Record<Axis, number> = { step: 8, time: 10_000 };
const NO_BUCKETS: TimelineBucket[] = [];

export interface TimelineView {
  /** Covers the whole session, more finely where it is in view. */
  buckets: TimelineBucket[];
  error: Error | null;
  range: Range;
  scale: TimelineScale;
  hasTimes: boolean;
  isZoomed: boolean;
  setAxis(axis: Axis): void;
  /** Shares are of the visible width. */
  zoom(factor: number, aroundShare: number): void;
  zoomTo(fromShare: number, toShare: number): void;
  pan(share: number): void;
  fit(): void;
}

/** Finer buckets around `range`; none for a null range. */
function useDetail({ id, steps }: Session, axis: Axis, range: Range | null): TimelineBucket[] {
  const wide = range && buffered(range);
  const atTimes = usePacedCall(
    'session.stepsAtTimes',
    wide && axis === 'time' ? { id, times: [wide.from, wide.to] } : null,
  );
  const [from, to] = (axis === 'time' ? atTimes.data : wide && [wide.from, wide.to]) ?? [];
  const within = (step: number): number => Math.max(0, Math.min(steps - 1, step));
  const detail = usePacedCall(
    'session.timeline',
    from === undefined || to === undefined
      ? null
      : { id, fromStep: within(from), toStep: within(to + 1), maxBuckets: DETAIL_BUCKETS },
  );
  return detail.data?.buckets ?? NO_BUCKETS;
}

export function useTimeline(session: Session, width: number): TimelineView {
  const whole = usePacedCall('session.timeline', {
    id: session.id,
    fromStep: 0,
    toStep: session.steps - 1,
    maxBuckets: WHOLE_BUCKETS,
  });
  const coarse = whole.data?.buckets ?? NO_BUCKETS;
  const times = timeExtent(coarse);
  const [wantedAxis, setAxisParam] = useParam('axis');
  const axis: Axis = wantedAxis === 'time' && times ? 'time' : 'step';
  const extent =
    axis === 'time' && times ? times : { from: 0, to: (coarse.at(-1)?.toStep ?? session.steps - 1) + 1 };

  const [zoomState, setZoom] = useState<{ axis: Axis; range: Range } | null>(null);
  const rangeOf = (state: typeof zoomState): Range =>
    state?.axis === axis ? fitted(state.range, extent) : extent;
  const { from, to } = rangeOf(zoomState);
  const isZoomed = zoomState?.axis === axis;
  const change = (next: (range: Range) => Range): void =>
    setZoom((old) => {
      const range = next(rangeOf(old));
      // Half a unit allows for rounding, so that panning a whole view leaves it whole.
      return range.to - range.from > extent.to - extent.from - 0.5 ? null : { axis, range };
    });

  const fine = useDetail(
    session,
    axis,
    isZoomed && (whole.data?.stepsPerBucket ?? 1) > 1 ? { from, to } : null,
  );
  const buckets = useMemo(() => withDetail(coarse, fine), [coarse, fine]);
  const range = useMemo(() => ({ from, to }), [from, to]);
  return {
    buckets,
    error: whole.error,
    range,
    scale: useMemo(() => createScale(axis, range, width, buckets), [axis, range, width, buckets]),
    hasTimes: times !== null,
    isZoomed,
    setAxis: (next) => setAxisParam(next === 'time' ? next : null),
    zoom: (factor, share) => change((old) => zoomed(old, factor, share, MIN_SPAN[axis])),
    zoomTo: (start, end) => change((old) => zoomed(panned(old, start), end - start, 0, MIN_SPAN[axis])),
    pan: (share) => change((old) => panned(old, share)),
    fit: () => setZoom(null),
  };
}
