import { type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from 'react';
import type { SessionProps, TimelineScale } from '../../app/feature';
import { useRoute } from '../../app/router';
import { isReturning, Problem, useCanvas, useSize } from '../../ui';
import { useDraggedOr } from '../scrubbing';
import { useDiffBase } from '../selection';
import { drawTimeline } from './draw';
import { useGestures } from './gestures';
import { HoverCard } from './hover-card';
import { Lanes } from './lanes';
import { xOfCursor } from './scale';
import { TimelineToolbar } from './timeline-toolbar';
import { type TimelineView, useTimeline } from './use-timeline';

export function TimelinePane(props: SessionProps): ReactNode {
  const { session, overview } = props;
  const track = useRef<HTMLDivElement>(null);
  const view = useTimeline(session, useSize(track).width);
  const { buckets, scale, range } = view;
  const canvas = useCanvas(
    useCallback(
      (context, { height, palette }) =>
        drawTimeline(context, height, palette, { buckets, scale, range, overview }),
      [buckets, scale, range, overview],
    ),
  );
  return (
    <section className="pane" aria-label="Timeline">
      <TimelineToolbar {...props} view={view} />
      <Problem banner text={view.error?.message} />
      <div className="timeline-chart">
        <canvas ref={canvas.ref} role="img" aria-label="Context size, stacked by kind of content" />
        <Track {...props} view={view} track={track} />
      </div>
      <Lanes {...props} view={view} />
    </section>
  );
}

/** Pans to a cursor that was moved out of sight. The end of a growing session moves no zoomed view. */
function useCursorInView({ scale, pan, isZoomed }: TimelineView, step: number): void {
  const placed = useRoute((route) => route.step);
  const reveal = useEffectEvent((target: number | null) => {
    const shown = target ?? step;
    if (isZoomed && (shown < scale.fromStep || shown > scale.toStep))
      pan(xOfCursor(scale, shown) / scale.width - 0.5);
  });
  // An address that names both the zoom and the cursor is shown as it is.
  const last = useRef(placed);
  useEffect(() => {
    if (last.current !== placed && !isReturning()) reveal(placed);
    last.current = placed;
  }, [placed]);
}

type TrackProps = SessionProps & { view: TimelineView; track: React.RefObject<HTMLDivElement | null> };

/** Lies over the canvas with all that follows the pointer, so that hovering or dragging repaints nothing else. */
function Track({ view, track, ...props }: TrackProps): ReactNode {
  const { session, overview } = props;
  const { scale, buckets } = view;
  const step = useDraggedOr(props.step);
  useCursorInView(view, step);
  const { handlers, hover, brush } = useGestures(track, view, overview.compactions);
  const base = useDiffBase();
  return (
    <div
      ref={track}
      className="timeline-track"
      role="slider"
      tabIndex={0}
      aria-label="Cursor"
      aria-valuemin={0}
      aria-valuemax={session.steps - 1}
      aria-valuenow={step}
      aria-description={`Showing steps ${scale.fromStep} to ${scale.toStep}`}
      {...handlers}
    >
      <div className="timeline-ruler" />
      {brush && <div className="timeline-brush" style={brush} />}
      {base !== null && <Marker kind="base" scale={scale} step={base} />}
      {hover && <Marker kind="hover" scale={scale} step={hover.step} />}
      <Marker kind="cursor" scale={scale} step={Math.min(step, buckets.at(-1)?.toStep ?? step)} />
      {hover && <HoverCard {...props} {...hover} buckets={buckets} width={scale.width} />}
    </div>
  );
}

function Marker({
  kind,
  scale,
  step,
}: {
  kind: 'cursor' | 'hover' | 'base';
  scale: TimelineScale;
  step: number;
}): ReactNode {
  const x = xOfCursor(scale, step);
  if (x < 0 || x > scale.width) return null;
  return (
    <div className={`timeline-marker timeline-${kind}`} style={{ translate: `${Math.floor(x)}px` }}>
      {kind !== 'hover' && (
        <span
          className="timeline-flag number"
          style={{ translate: x > scale.width - 24 ? 'calc(-100% + 10px)' : '-50%' }}
        >
          {kind === 'base' && 'from '}
          {step}
        </span>
      )}
    </div>
  );
}
