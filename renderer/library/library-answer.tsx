import { type ReactNode, useMemo } from 'react';
import type { Session } from '../../shared/model/session';
import { sessionHref } from '../app/router';
import { COMPACTION_TAB } from '../compaction/current';
import { VerdictBadge } from '../compaction/verdict-badge';
import { useSummaries } from '../findings/library-cell';
import { Badge, formatCount, SafeText, sessionName, visibleText } from '../ui';
import { type Trouble, troublesOf } from './trouble';

const MOST_NAMED = 3;

/** Where the listed sessions went wrong, with a link to each of the worst places. */
export function LibraryAnswer({ sessions }: { sessions: Session[] }): ReactNode {
  const summaries = useSummaries();
  const { sentence, troubles, unchecked } = useMemo(
    () => troublesOf(sessions, summaries ?? new Map()),
    [sessions, summaries],
  );
  return (
    <section className="library-answer" aria-label="What went wrong">
      <div className="row">
        <h2>{unchecked === sessions.length ? 'Looking for what went wrong…' : sentence}</h2>
        {unchecked > 0 && <span className="muted small number">{formatCount(unchecked)} still to check</span>}
      </div>
      {troubles.slice(0, MOST_NAMED).map((trouble) => (
        <TroubleLink key={trouble.session.id} {...trouble} />
      ))}
    </section>
  );
}

function TroubleLink({ kind, session, step, headline }: Trouble): ReactNode {
  const place = step === null ? { params: { findings: '1' } } : { tab: COMPACTION_TAB, step };
  return (
    <a
      className="pickable library-trouble"
      title={visibleText(headline)}
      href={sessionHref(session.id, place)}
    >
      {kind === 'damaged' ? <Badge tone="danger">Damaged</Badge> : <VerdictBadge verdict={kind} />}
      <SafeText as="span" className="truncate" text={headline} />
      <span className="truncate muted small">{sessionName(session)}</span>
    </a>
  );
}
