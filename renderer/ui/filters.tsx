import type { KeyboardEvent, ReactNode } from 'react';
import { Select } from './field';
import { visibleText, withShortPaths } from './visible-text';

interface FilterSelectProps {
  /** In the singular, such as "Agent". */
  label: string;
  /** Null is all. One that is not among `values` is still shown, as it still filters. */
  value: string | null;
  values: readonly string[];
  onChange(value: string | null): void;
}

export function FilterSelect({ label, value, values, onChange }: FilterSelectProps): ReactNode {
  return (
    <Select aria-label={label} value={value ?? ''} onChange={(value) => onChange(value || null)}>
      <option value="">All {label.toLowerCase()}s</option>
      {(value === null || values.includes(value) ? values : [value, ...values]).map((option) => (
        <option key={option} value={option}>
          {visibleText(withShortPaths(option))}
        </option>
      ))}
    </Select>
  );
}

/** Whether a key in a search box goes on to the list below it. An input method uses the same keys. */
export function leavesForResults({ key, nativeEvent }: KeyboardEvent): boolean {
  return (key === 'ArrowDown' || key === 'Enter') && !nativeEvent.isComposing;
}
