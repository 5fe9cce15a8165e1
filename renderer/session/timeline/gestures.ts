import { type ComponentProps, type PointerEvent, type RefObject, useEffect, useState } from 'react';
import type { Compaction } from '../../../shared/model/compaction';
import { setStep } from '../../app/router';
import { useWheel } from '../../ui';
import { cancelScrub, endScrub, scrubTo } from '../scrubbing';
import { compareFrom } from '../selection';
import { MARKS_PX, RULER_PX } from './draw';
import { xOfCursor } from './scale';
import type { TimelineView } from './use-timeline';

const SNAP_PX = 8;
const MIN_BRUSH_PX = 4;
const WHEEL_PX_PER_DOUBLING = 250;
const WHEEL_LINE_PX = 16;

interface Drag {
  mode: 'scrub' | 'pan' | 'brush';
  startX: number;
  x: number;
}

export interface Gestures {
  handlers: ComponentProps<'div'>;
  hover: { x: number; step: number } | null;
  brush: { left: number; width: number } | null;
}

function panOrZoom(view: TimelineView, event: WheelEvent): void {
  const { left, width } = (event.currentTarget as HTMLElement).getBoundingClientRect();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
  const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
  if (event.shiftKey || Math.abs(dx) > Math.abs(dy)) view.pan((dx || dy) / width);
  else view.zoom(2 ** (dy / WHEEL_PX_PER_DOUBLING), (event.clientX - left) / width);
}

/** Dragging scrubs; on the ruler or with the middle button it pans; with Shift it zooms to a range. */
export function useGestures(
  track: RefObject<HTMLElement | null>,
  view: TimelineView,
  compactions: Compaction[],
): Gestures {
  const { scale } = view;
  const [pointer, setPointer] = useState<{ x: number; y: number } | null>(null);
  const [drag, setDrag] = useState<Drag | null>(null);
  useWheel(track, (event) => panOrZoom(view, event));
  useEffect(() => cancelScrub, []);

  function locate(event: PointerEvent<HTMLElement>): { x: number; y: number } {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }
  function stepAt({ x, y }: { x: number; y: number }): number {
    const isNear = ({ step }: Compaction): boolean => Math.abs(xOfCursor(scale, step) - x) < SNAP_PX;
    const mark = y >= 0 && y < MARKS_PX ? compactions.find(isNear) : undefined;
    return mark?.step ?? scale.stepAt(Math.max(0, Math.min(scale.width, x)));
  }
  const handlers: ComponentProps<'div'> = {
    onPointerDown(event) {
      const at = locate(event);
      if (event.button === 2) return;
      if (event.altKey) return compareFrom(stepAt(at));
      const pans = event.button === 1 || at.y > event.currentTarget.clientHeight - RULER_PX;
      const mode = event.shiftKey ? 'brush' : pans ? 'pan' : 'scrub';
      event.currentTarget.setPointerCapture(event.pointerId);
      setDrag({ mode, startX: at.x, x: at.x });
      if (mode === 'scrub') setStep(stepAt(at));
    },
    onPointerMove(event) {
      const at = locate(event);
      setPointer(at);
      if (drag?.mode === 'scrub') scrubTo(stepAt(at));
      if (drag?.mode === 'pan') view.pan((drag.x - at.x) / scale.width);
      if (drag) setDrag({ ...drag, x: at.x });
    },
    onLostPointerCapture() {
      if (brush && brush.width >= MIN_BRUSH_PX)
        view.zoomTo(brush.left / scale.width, (brush.left + brush.width) / scale.width);
      setDrag(null);
      endScrub();
    },
    onPointerLeave: () => setPointer(null),
    onDoubleClick: view.fit,
  };
  const brush =
    drag?.mode === 'brush'
      ? { left: Math.min(drag.startX, drag.x), width: Math.abs(drag.x - drag.startX) }
      : null;
  return {
    handlers,
    brush,
    hover: pointer && (!drag || drag.mode === 'scrub') ? { x: pointer.x, step: stepAt(pointer) } : null,
  };
}
