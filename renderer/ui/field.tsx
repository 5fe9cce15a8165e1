import { Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { classes } from './classes';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string | null;
  /** One control. */
  children: ReactNode;
}

export function Field({ label, hint, error, children }: FieldProps): ReactNode {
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

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input className={classes('input', className)} spellCheck={false} {...rest} />;
}

export function TextArea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={classes('input', className)} spellCheck={false} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactNode {
  return <select className={classes('input', className)} {...rest} />;
}

type Labelled = ComponentProps<'input'> & { label: string };

export function SearchInput({ label, className, style, ...rest }: Labelled): ReactNode {
  return (
    <span className={classes('search-input', className)} style={style}>
      <Search size={13} aria-hidden />
      <Input type="search" aria-label={label} placeholder={label} {...rest} />
    </span>
  );
}

export function Checkbox({ label, ...rest }: Labelled): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}
