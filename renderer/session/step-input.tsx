import { type ReactNode, useState } from 'react';
import { parseStep } from '../app/route';
import { Input } from '../ui';

interface StepInputProps {
  label: string;
  value: number;
  steps: number;
  onChange(step: number): void;
}

/** Takes effect on Enter or on leaving, so that typing 120 does not visit 1 and 12. */
export function StepInput({ label, value, steps, onChange }: StepInputProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <Input
      className="step-input number"
      style={{ width: `calc(${Math.max(3, String(steps).length)}ch + 20px)` }}
      aria-label={label}
      inputMode="numeric"
      value={draft ?? value}
      onFocus={(event) => event.target.select()}
      onChange={(event) => setDraft(event.target.value)}
      onKeyDown={(event) => {
        if (event.key === 'Enter') event.currentTarget.blur();
        if (event.key === 'Escape') setDraft(null);
      }}
      onBlur={() => {
        const typed = parseStep(draft?.replace(/[,\s]/g, ''));
        if (typed !== null) onChange(Math.min(typed, steps - 1));
        setDraft(null);
      }}
    />
  );
}
