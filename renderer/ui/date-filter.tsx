import { type ReactNode, useState } from 'react';
import { daysBack, isDay } from '../../shared/model/local-day';
import { Input, Select } from './field';

/** Local days such as 2026-01-31, both included. Null leaves that end open. */
export interface DayRange {
  since: string | null;
  until: string | null;
}

const PRESETS = new Map([
  ['Today', 1],
  ['Last 7 days', 7],
  ['Last 30 days', 30],
  ['Last 90 days', 90],
]);
const ALL = 'All time';
const CUSTOM = 'Choose days';

/** The range that an address holds, without what is no day. */
export function dayRangeOf({ since = '', until = '' }: Record<string, string>): DayRange {
  return { since: isDay(since) ? since : null, until: isDay(until) ? until : null };
}

export function DateFilter({
  value,
  onChange,
}: {
  value: DayRange;
  onChange(range: DayRange): void;
}): ReactNode {
  const [isChoosing, setChoosing] = useState(false);
  const { since, until } = value;
  const preset = since === null ? ALL : [...PRESETS].find(([, days]) => daysBack(days) === since)?.[0];
  const chosen = isChoosing || until !== null ? CUSTOM : (preset ?? CUSTOM);
  const choose = (name: string): void => {
    const days = PRESETS.get(name);
    setChoosing(name === CUSTOM);
    if (name !== CUSTOM) onChange({ since: days ? daysBack(days) : null, until: null });
  };
  const dayInput = (end: keyof DayRange, label: string): ReactNode => (
    <Input
      type="date"
      aria-label={label}
      max="9999-12-31"
      value={value[end] ?? ''}
      onFocus={() => setChoosing(true)}
      onChange={(day) => onChange({ ...value, [end]: day || null })}
    />
  );
  return (
    <span className="row">
      <Select aria-label="Dates" value={chosen} onChange={choose} names={[ALL, ...PRESETS.keys(), CUSTOM]} />
      {chosen === CUSTOM && (
        <>
          {dayInput('since', 'First day')}
          <span className="muted">to</span>
          {dayInput('until', 'Last day')}
        </>
      )}
    </span>
  );
}
