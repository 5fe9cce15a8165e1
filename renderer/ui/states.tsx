import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { MemscopeError, messageOf } from '../../shared/model/errors';
import { Button } from './button';
import { classes, type Tone } from './classes';
import { SafeText } from './text';

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="state">
      {Icon && <Icon size={26} strokeWidth={1.5} aria-hidden />}
      <h2>{title}</h2>
      {children && <div className="state-text">{children}</div>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

/** Appears after a moment, so that a quick answer causes no flash. */
export function Loading({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div className="state state-loading" role="status">
      <LoaderCircle size={18} className="spin" aria-hidden />
      <span className="muted">{label}</span>
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?(): void }): ReactNode {
  return (
    <EmptyState
      icon={CircleAlert}
      title="This could not be shown"
      action={onRetry && <Button onClick={onRetry}>Try again</Button>}
    >
      <span role="alert">
        <SafeText text={messageOf(error)} max={1000} />
      </span>
    </EmptyState>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

/** The loading and error states of a `useCall`, and then its answer. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error instanceof MemscopeError && query.error.kind === 'pending')
    return <Loading label={query.error.message} />;
  return query.error ? <ErrorState error={query.error} onRetry={() => void query.refetch()} /> : <Loading />;
}

const NOTICE_ICONS = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  /** Spans its pane from edge to edge. */
  banner?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = 'neutral', banner, action, children }: NoticeProps): ReactNode {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div
      className={classes('row notice', `tone-${tone}`, banner && 'notice-banner')}
      role={tone === 'danger' ? 'alert' : 'note'}
    >
      <Icon size={14} aria-hidden />
      <div className="spacer">{children}</div>
      {action}
    </div>
  );
}

interface ProblemProps extends Omit<NoticeProps, 'children'> {
  text: string | null | undefined;
  max?: number;
}

/** What went wrong, in words that may quote a log. Nothing while there are none. */
export function Problem({ text, max, tone = 'danger', ...notice }: ProblemProps): ReactNode {
  if (!text) return null;
  return (
    <Notice tone={tone} {...notice}>
      <SafeText text={text} max={max} />
    </Notice>
  );
}
