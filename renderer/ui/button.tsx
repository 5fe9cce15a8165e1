import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { classes } from './classes';
import { Tooltip } from './tooltip';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'danger' | 'ghost';
  small?: boolean;
  icon?: LucideIcon;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
  /** Each of several quick clicks counts, as on "Next". Only an `IconButton` does so by default. */
  repeats?: boolean;
}

/** The second click of a double click would act twice, or on whatever has moved under the pointer. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

export function Button(props: ButtonProps): ReactNode {
  const {
    variant = 'default',
    small,
    icon: Icon,
    busy,
    repeats,
    disabled,
    className,
    children,
    ...rest
  } = props;
  return (
    <button
      type="button"
      className={classes('button', `button-${variant}`, small && 'button-small', className)}
      disabled={disabled || busy}
      onClickCapture={repeats ? undefined : dropSecondClick}
      {...rest}
    >
      {busy ? (
        <LoaderCircle size={14} className="spin" aria-hidden />
      ) : (
        Icon && <Icon size={14} aria-hidden />
      )}
      {children}
    </button>
  );
}

interface IconButtonProps extends ButtonProps {
  icon: LucideIcon;
  label: string;
  /** The shortcut to mention in the tooltip. */
  keys?: string;
}

export function IconButton({ label, keys, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip content={label} keys={keys}>
      <Button
        variant="ghost"
        repeats
        aria-label={label}
        className={classes('button-icon', className)}
        {...rest}
      />
    </Tooltip>
  );
}

/** An `IconButton` without the tooltip, which would slow a list that has one in each row. */
export function PlainIconButton({ label, className, ...rest }: Omit<IconButtonProps, 'keys'>): ReactNode {
  return (
    <Button
      small
      variant="ghost"
      aria-label={label}
      className={classes('button-icon', className)}
      {...rest}
    />
  );
}

/** A button that reads as a link, for a place such as "step 12". */
export function LinkButton({ className, ...rest }: ComponentProps<'button'>): ReactNode {
  return <button type="button" className={classes('link', className)} {...rest} />;
}
