import { Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { classes } from './classes';

interface Caption {
  label: string;
  hint?: ReactNode;
  error?: string | null;
}

/** The child is one control. */
export function Field({ label, hint, error, children }: Caption & { children: ReactNode }): ReactNode {
  return (
    <div className="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label className="field">
        <span className="field-label">{label}</span>
        {children}
      </label>
      {hint && <span className="muted small">{hint}</span>}
      {error && (
        <span className="field-error" role="alert">
          {error}
        </span>
      )}
    </div>
  );
}

/** Like the other controls of the app, these hand `onChange` the new value, and not an event. */
type Control<Tag extends 'input' | 'textarea' | 'select', Value = string> = Omit<
  ComponentProps<Tag>,
  'onChange'
> & {
  onChange?(value: Value): void;
};

export function Input({ className, onChange, ...rest }: Control<'input'>): ReactNode {
  return (
    <input
      className={classes('input', className)}
      spellCheck={false}
      onChange={({ target }) => onChange?.(target.value)}
      {...rest}
    />
  );
}

export function TextArea({ className, onChange, ...rest }: Control<'textarea'>): ReactNode {
  return (
    <textarea
      className={classes('input', className)}
      spellCheck={false}
      onChange={({ target }) => onChange?.(target.value)}
      {...rest}
    />
  );
}

/** The `names` follow the children, each as an option that is its own label. */
type SelectProps<Value> = Control<'select', Value> & { names?: readonly string[] };

export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { className, onChange, names, children, ...rest } = props;
  return (
    <select
      className={classes('input', className)}
      onChange={({ target }) => onChange?.(target.value as Value)}
      {...rest}
    >
      {children}
      {names?.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

export function TextField({ label, hint, error, ...input }: Caption & Control<'input'>): ReactNode {
  return (
    <Field label={label} hint={hint} error={error}>
      <Input {...input} />
    </Field>
  );
}

export function SelectField<Value extends string>(props: Caption & SelectProps<Value>): ReactNode {
  const { label, hint, error, ...select } = props;
  return (
    <Field label={label} hint={hint} error={error}>
      <Select {...select} />
    </Field>
  );
}

export function SearchInput({
  label,
  className,
  style,
  ...rest
}: Control<'input'> & { label: string }): ReactNode {
  return (
    <span className={classes('search-input', className)} style={style}>
      <Search size={13} aria-hidden />
      <Input type="search" aria-label={label} placeholder={label} {...rest} />
    </span>
  );
}

export function Checkbox({
  label,
  onChange,
  ...rest
}: Control<'input', boolean> & { label: string }): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={({ target }) => onChange?.(target.checked)} {...rest} />
      {label}
    </label>
  );
}
