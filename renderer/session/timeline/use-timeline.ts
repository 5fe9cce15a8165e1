import { useMemo } from 'react';
import type { Session } from '../../../shared/model/session';
import type { TimelineBucket } from '../../../shared/model/timeline';
import { usePacedCall } from '../../app/calls';
import type { TimelineScale } from '../../app/feature';
import { isGesturing } from '../../app/gesturing';
import { rangeParam, setRangeParam, useRangeParam } from '../../app/range-param';
import { useParam } from '../../app/router';
import { useSettled } from '../../ui';
import { buffered, fitted, panned, type Range, zoomed } from './range';
import { type Axis, createScale, timeExtent, withDetail } from './scale';

const ZOOM_PARAM = 'zoom';
const WHOLE_BUCKETS = 2048;
const DETAIL_BUCKETS = 4096;
const LINGER_MS = 200;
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

/** Each reply costs a frame, so a gesture gets new detail only where it lingers. */
function useWideRange(range: Range | null): Range | null {
  const { from, to } = range ? buffered(range) : { from: null, to: null };
  const latest = useMemo(() => (from === null ? null : { from, to }), [from, to]);
  const settled = useSettled(latest, LINGER_MS);
  return isGesturing() ? settled : latest;
}

/** Finer buckets around `range`; none for a null range. */
function useDetail({ id, steps }: Session, axis: Axis, range: Range | null): TimelineBucket[] {
  const wide = useWideRange(range);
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

  // A stretch of time says nothing about steps, which stand in until the times have loaded.
  const fitsAxis = (wantedAxis === 'time') === (axis === 'time');
  const rangeOf = (zoom: Range | null): Range => (zoom && fitsAxis ? fitted(zoom, extent) : extent);
  const zoom = useRangeParam(ZOOM_PARAM);
  const { from, to } = rangeOf(zoom);
  const isZoomed = zoom !== null && fitsAxis;
  function change(next: (range: Range) => Range): void {
    const range = next(rangeOf(rangeParam(ZOOM_PARAM)));
    // Half a unit allows for rounding, so that panning a whole view leaves it whole.
    const isWhole = range.to - range.from > extent.to - extent.from - 0.5;
    if (!fitsAxis) setAxisParam(null);
    setRangeParam(ZOOM_PARAM, isWhole ? null : fitted(range, extent));
  }
  const showWhole = (): void => setRangeParam(ZOOM_PARAM, null);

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
    setAxis(next) {
      showWhole();
      setAxisParam(next === 'time' ? next : null);
    },
    zoom: (factor, share) => change((old) => zoomed(old, factor, share, MIN_SPAN[axis])),
    zoomTo: (start, end) => change((old) => zoomed(panned(old, start), end - start, 0, MIN_SPAN[axis])),
    pan: (share) => change((old) => panned(old, share)),
    fit: showWhole,
  };
}
