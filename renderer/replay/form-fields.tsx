import { type ReactNode, useState } from 'react';
import { Checkbox, SelectField, TextField } from '../ui';
import { useFormDraft, useSetting } from './form-draft';

interface FieldProps {
  label: string;
  name: string;
  hint?: string;
}

export function NumberField({ label, name, hint, initial }: FieldProps & { initial: number }): ReactNode {
  const [value, setValue] = useSetting(name, String(initial));
  return (
    <TextField label={label} hint={hint} name={name} inputMode="numeric" value={value} onChange={setValue} />
  );
}

interface ChoiceFieldProps extends FieldProps {
  choices: readonly string[];
  /** The label of a first choice that stands for none. */
  none?: string;
}

export function ChoiceField({ label, name, hint, choices, none }: ChoiceFieldProps): ReactNode {
  const initial = none === undefined ? choices[0] : '';
  const [value, setValue] = useSetting(name, initial);
  return (
    <SelectField
      label={label}
      hint={hint}
      name={name}
      value={choices.includes(value) ? value : initial}
      onChange={setValue}
      names={choices}
    >
      {none !== undefined && <option value="">{none}</option>}
    </SelectField>
  );
}

export function SwitchField({ label, name }: FieldProps): ReactNode {
  const [value, setValue] = useSetting(name);
  return (
    <Checkbox
      name={name}
      label={label}
      checked={value !== ''}
      onChange={(checked) => setValue(checked ? 'on' : '')}
    />
  );
}

/** It starts open if one of its fields, which are named `<group>.<key>`, has been changed. */
export function FieldGroup({
  title,
  group,
  children,
}: {
  title: string;
  group: string;
  children: ReactNode;
}): ReactNode {
  const [isChanged] = useState(() =>
    Object.keys(useFormDraft.getState()).some((name) => name.startsWith(`${group}.`)),
  );
  return (
    <details className="tree-fold" open={isChanged}>
      <summary>{title}</summary>
      <div className="replay-fields">{children}</div>
    </details>
  );
}
