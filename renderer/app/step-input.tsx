import { type ReactNode, useState } from 'react';
import { typedNumber } from '../../shared/model/option-schemas';
import { Input } from '../ui';
import { parseStep } from './route';

interface StepInputProps {
  label: string;
  value: number;
  steps: number;
  onChange(step: number): void;
}

/** Takes effect on Enter or on leaving, so that typing 120 does not visit 1 and 12. */
export function StepInput({ label, value, steps, onChange }: StepInputProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  // A value that moved on under the caret would lose its selection, and the typing would be added to it.
  const [valueAtFocus, setValueAtFocus] = useState<number | null>(null);
  return (
    <Input
      className="step-input number"
      style={{ width: `calc(${Math.max(3, String(steps).length)}ch + 20px)` }}
      aria-label={label}
      inputMode="numeric"
      value={draft ?? valueAtFocus ?? value}
      onFocus={(event) => {
        setValueAtFocus(value);
        event.target.select();
      }}
      onChange={setDraft}
      onKeyDown={(event) => {
        if (event.key === 'Enter') event.currentTarget.blur();
        if (event.key === 'Escape') setDraft(null);
      }}
      onBlur={() => {
        const typed = parseStep(String(typedNumber(draft ?? '')));
        if (typed !== null) onChange(Math.min(typed, steps - 1));
        setDraft(null);
        setValueAtFocus(null);
      }}
    />
  );
}
