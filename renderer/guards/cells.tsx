import type { ReactNode } from 'react';
import { type GuardStatus, holderName } from '../../shared/model/guard-history';
import { Badge, formatAgo, formatDateTime, formatDuration, NotLogged, SafeText, type Tone } from '../ui';

export interface CellProps {
  status: GuardStatus;
  now: number;
}

const LIVENESS: Record<NonNullable<GuardStatus['liveness']>, { label: string; tone: Tone; title: string }> = {
  alive: { label: 'alive', tone: 'success', title: 'A process with this pid is running.' },
  dead: {
    label: 'dead',
    tone: 'danger',
    title: 'No process has this pid, so the next attempt can reclaim the lock.',
  },
  unknown: {
    label: 'liveness unknown',
    tone: 'neutral',
    title: 'The holder is not known to be on this machine.',
  },
};

function Countdown({ until, now }: { until: number; now: number }): ReactNode {
  return (
    <span className="number" title={formatDateTime(until)}>
      {formatDuration(Math.ceil((until - now) / 1000) * 1000)}
    </span>
  );
}

/** An agent that logs one guard logs them all; of the others we know nothing. */
function Absent({ status, word }: { status: GuardStatus; word: string }): ReactNode {
  return status.hasGuards ? <span className="muted">{word}</span> : <NotLogged />;
}

export function LockCell({ status, now }: CellProps): ReactNode {
  const { lock, liveness } = status;
  if (!lock) return <Absent status={status} word="free" />;
  const { label, ...badge } = LIVENESS[liveness ?? 'unknown'];
  const stands = lock.expiresAt > now;
  return (
    <>
      <div className="row">
        <SafeText as="span" className="truncate" text={holderName(lock.holder, lock.pid)} max={40} />
        {/* Long after its lease, a pid may belong to any process. */}
        {stands ? <Badge {...badge}>{label}</Badge> : <Badge>expired</Badge>}
      </div>
      <div className="muted small">
        {stands ? (
          <>
            lease ends in <Countdown until={lock.expiresAt} now={now} />
          </>
        ) : (
          `lease ended ${formatAgo(lock.expiresAt, now)}`
        )}
      </div>
    </>
  );
}

export function CooldownCell({ status, now }: CellProps): ReactNode {
  const { cooldown, restUntil } = status;
  const rests = restUntil !== null && restUntil > now;
  const cools = cooldown !== null && cooldown.until > now;
  if (!cooldown && !rests) return <Absent status={status} word="none" />;
  return (
    <>
      <div className="row">
        {cools && (
          <Badge tone="warning">
            <Countdown until={cooldown.until} now={now} />
            left
          </Badge>
        )}
        {cooldown && !cools && <span className="muted">ended {formatAgo(cooldown.until, now)}</span>}
        {rests && (
          <Badge title="No automatic compaction runs just after a commit or a rejection.">
            rests
            <Countdown until={restUntil} now={now} />
          </Badge>
        )}
      </div>
      {cooldown?.reason && (
        <SafeText as="div" className="muted small guard-detail" text={cooldown.reason} max={400} />
      )}
    </>
  );
}

export function BreakerCell({ status, now }: CellProps): ReactNode {
  if (!status.breaker) return <Absent status={status} word="not tripped" />;
  const { tripped, ineffective, fallbacks, probeAt } = status.breaker;
  return (
    <>
      <div className="row">
        {tripped ? <Badge tone="danger">tripped</Badge> : <span className="muted">not tripped</span>}
        {tripped && probeAt !== null && (
          <span className="small">
            {probeAt > now ? (
              <>
                probe in <Countdown until={probeAt} now={now} />
              </>
            ) : (
              'a probe may run'
            )}
          </span>
        )}
      </div>
      {ineffective + fallbacks > 0 && (
        <div className="muted small">
          {ineffective} ineffective, {fallbacks} fallback in a row
        </div>
      )}
    </>
  );
}
