import type { ReactNode } from 'react';
import { Field, Input, Select } from '../ui';

interface FieldProps {
  label: string;
  name: string;
}

export function NumberField({ label, name, initial }: FieldProps & { initial: number }): ReactNode {
  return (
    <Field label={label}>
      <Input name={name} inputMode="numeric" defaultValue={initial} />
    </Field>
  );
}

export function ChoiceField({
  label,
  name,
  choices,
}: FieldProps & { choices: readonly string[] }): ReactNode {
  return (
    <Field label={label}>
      <Select name={name}>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </Select>
    </Field>
  );
}

export function FieldGroup({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="tree-fold">
      <summary>{title}</summary>
      <div className="replay-fields">{children}</div>
    </details>
  );
}

/** The fields named `<group>.<key>`. What reads as a number becomes one; the schema judges the rest. */
export function groupValues(form: FormData, group: string): Record<string, string | number> {
  const values: Record<string, string | number> = {};
  form.forEach((entry, name) => {
    if (!name.startsWith(`${group}.`)) return;
    const text = String(entry).replace(/[,_\s]/g, '');
    values[name.slice(group.length + 1)] = text === '' || Number.isNaN(Number(text)) ? text : Number(text);
  });
  return values;
}
