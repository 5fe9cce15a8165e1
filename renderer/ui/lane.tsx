import { type CSSProperties, createContext, type ReactNode, use } from 'react';
import { classes, type Tone } from './classes';
import { visibleText } from './visible-text';

const MIN_SPAN_PX = 4;
const MIN_LABELLED_SPAN_PX = 24;
const MAX_SPAN_PX = 20_000;

/** Moves the spans of the lanes within it, where they were drawn for another range than the chart's. */
export const LaneShift = createContext<CSSProperties | undefined>(undefined);

/** A row under the timeline's chart. Its track is as wide as the `TimelineScale`. */
export function Lane({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="lane">
      <span className="lane-label truncate">{label}</span>
      <div className="lane-track">
        <div style={{ height: '100%', transformOrigin: 'left', ...use(LaneShift) }}>{children}</div>
      </div>
    </div>
  );
}

interface LaneSpanProps {
  /** Pixels from the scale. Without `to`, it marks a moment. */
  from: number;
  to?: number;
  tone?: Tone;
  /** Shown on hover, and read by screen readers. */
  title: string;
  onClick?(): void;
  /** Shown inside, where it fits. */
  children?: string;
}

export function LaneSpan({
  from,
  to = from,
  tone = 'neutral',
  title,
  onClick,
  children,
}: LaneSpanProps): ReactNode {
  if (to < 0 || from > MAX_SPAN_PX) return null;
  const left = Math.max(from, -2);
  const width = Math.min(Math.max(to - left, MIN_SPAN_PX), MAX_SPAN_PX);
  const isNarrow = width < MIN_LABELLED_SPAN_PX;
  // Someone who speaks a control's visible words has to reach it by them.
  const isNamed = !children || ` ${title} `.includes(` ${children} `);
  return (
    // biome-ignore lint/a11y/useSemanticElements lint/a11y/useKeyWithClickEvents: a zoom restyles every span, and a real button takes far longer; none is a tab stop
    <div
      role="button"
      className={classes('lane-span', `tone-${tone}`, isNarrow && 'lane-span-narrow')}
      style={{ left, width }}
      title={visibleText(title)}
      aria-label={visibleText(isNamed ? title : `${children}: ${title}`)}
      tabIndex={-1}
      onClick={onClick}
    >
      {!isNarrow && children}
    </div>
  );
}
