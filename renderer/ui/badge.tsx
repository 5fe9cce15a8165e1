import type { ComponentProps, ReactNode } from 'react';
import { classes, type Tone } from './classes';
import { visibleText } from './visible-text';

export function Badge({
  tone = 'neutral',
  className,
  title,
  ...rest
}: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={classes('badge', `tone-${tone}`, className)}
      title={title && visibleText(title)}
      {...rest}
    />
  );
}

/** A small number beside a tab or an icon; nothing for zero. */
export function Count({ value, tone }: { value: number | undefined; tone?: Tone }): ReactNode {
  if (!value) return null;
  return (
    <Badge tone={tone} className="count">
      {value > 999 ? '999+' : value}
    </Badge>
  );
}
