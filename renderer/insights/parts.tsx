import type { ReactNode } from 'react';
import { formatUsd } from '../../shared/model/insight-words';
import type { Evidence } from '../../shared/model/insights';
import { sessionHref } from '../app/router';
import { Button, formatCount, Meter, Notice, plural, SafeText, sessionName, visibleText } from '../ui';
import type { Measuring } from './use-insights';

export function Usd({ value, estimated }: { value: number | null; estimated?: boolean }): ReactNode {
  if (value === null) return <span className="not-logged">unknown</span>;
  const text = formatUsd(value);
  return (
    <span className="number" title={`At list price${estimated ? ', estimated by Memscope' : ''}`}>
      {estimated && !text.startsWith('<') && '≈'}
      {text}
    </span>
  );
}

type Place = Pick<Evidence, 'session' | 'title' | 'step'>;

export function PlaceLink({ place, tab }: { place: Place; tab?: string }): ReactNode {
  const { session: sessionId, title, step } = place;
  const name = sessionName({ id: sessionId, title, path: null });
  return (
    <a className="row insights-place" href={sessionHref(sessionId, { step, tab: tab ?? null })} title={name}>
      <span className="truncate">{name}</span>
      <span className="number">step {formatCount(step)}</span>
    </a>
  );
}

export function ShareBar({ share, color = 'var(--accent)' }: { share: number; color?: string }): ReactNode {
  return (
    <div className="meter" aria-hidden>
      <span style={{ width: `${Math.min(100, 100 * share)}%`, background: color }} />
    </div>
  );
}

/** A path's last part first, so that a narrow column cuts its folder. */
export function PathName({ path }: { path: string }): ReactNode {
  const cut = Math.max(path.lastIndexOf('/', path.length - 2), path.lastIndexOf('\\', path.length - 2));
  return (
    <span title={visibleText(path)}>
      <SafeText text={path.slice(cut + 1)} max={200} />{' '}
      <SafeText as="span" className="muted small" text={path.slice(0, Math.max(0, cut))} max={400} />
    </span>
  );
}

export function PendingNotice({ pending, measuring }: { pending: number; measuring: Measuring }): ReactNode {
  const { job, isStopped, start } = measuring;
  if (pending === 0) return null;
  const lacking = `The figures lack the latest of ${plural(pending, 'session')}.`;
  if (isStopped)
    return (
      <Notice
        banner
        tone={job?.state === 'cancelled' ? 'neutral' : 'danger'}
        action={
          <Button small onClick={start}>
            Add them up
          </Button>
        }
      >
        {lacking} {job?.state === 'failed' && <SafeText text={job.error?.message ?? ''} max={300} />}
      </Notice>
    );
  const progress = job?.state === 'running' ? job.progress : null;
  return (
    <Notice
      banner
      action={
        <Meter label="Adding up" value={progress?.done ?? 0} max={progress?.total ?? null} width={120} />
      }
    >
      Adding up {plural(pending, 'session')}…
    </Notice>
  );
}
