import { scaleLinear } from 'd3-scale';

/** A stretch of the log, in messages: `from` up to but not including `to`. Either can be a fraction. */
export interface Viewport {
  from: number;
  to: number;
}

const NARROWEST = 4;
const PX_PER_TICK = 140;

/** Null stands for the whole log, however long it grows. */
export function clampViewport({ from, to }: Viewport, extent: number): Viewport | null {
  const width = Math.max(to - from, NARROWEST);
  if (width >= extent) return null;
  const start = Math.min(Math.max(0, (from + to - width) / 2), extent - width);
  return { from: start, to: start + width };
}

/** A factor below 1 zooms in. The message at `anchor` stays where it is. */
export function zoomed({ from, to }: Viewport, factor: number, anchor = (from + to) / 2): Viewport {
  const scale = Math.max(factor, NARROWEST / (to - from));
  return { from: anchor - (anchor - from) * scale, to: anchor + (to - anchor) * scale };
}

/** Round positions for an axis of this many pixels. */
export function ticksOf({ from, to }: Viewport, width: number): number[] {
  const ticks = scaleLinear([from, to], [0, width]).ticks(width / PX_PER_TICK);
  return ticks.filter((tick) => Number.isInteger(tick) && tick < to);
}

export function panned({ from, to }: Viewport, by: number): Viewport {
  return { from: from + by, to: to + by };
}

/** `target` in the middle, with room on either side. */
export function around({ from, to }: Viewport, timesItsWidth: number): Viewport {
  const margin = ((to - from) * (timesItsWidth - 1)) / 2;
  return { from: from - margin, to: to + margin };
}

/** The least change that brings `target` into view, at a size that can be seen. */
export function revealing(viewport: Viewport, target: Viewport): Viewport {
  const [width, targetWidth] = [viewport.to - viewport.from, target.to - target.from];
  if (targetWidth > width) return target;
  if (targetWidth < width / 64) return around(target, 32);
  return panned(viewport, Math.min(0, target.from - viewport.from) + Math.max(0, target.to - viewport.to));
}
