import type { ReactNode } from 'react';
import { classes, type Tone } from './classes';

interface MeterProps {
  label: string;
  value: number;
  /** Null while the whole is unknown. */
  max: number | null;
  tone?: Tone;
  width?: number;
}

/** Progress, or the used part of a budget. */
export function Meter({ label, value, max, tone = 'accent', width }: MeterProps): ReactNode {
  const percent = max === null ? undefined : Math.min(100, (100 * value) / (max || 1));
  return (
    <div
      className={classes('meter', `tone-${tone}`, max === null && 'meter-unknown')}
      style={{ width }}
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent && Math.round(percent)}
    >
      <span className="meter-fill" style={percent === undefined ? undefined : { width: `${percent}%` }} />
    </div>
  );
}
