import type { ReactNode } from 'react';
import { useCall } from '../app/calls';
import { sessionHref } from '../app/router';
import { clip, sessionName } from '../ui';

interface SourceLinkProps {
  sessionId: string | null;
  from: number | null;
  to?: number | null;
  /** Name the session as well. */
  named?: boolean;
}

/** Leads to the steps that something was saved from. Memory outlives sessions, so one may be gone. */
export function SourceLink({ sessionId, from, to = from, named }: SourceLinkProps): ReactNode {
  const sessions = useCall('library.sessions', sessionId === null ? null : {}).data;
  if (sessionId === null || !sessions) return null;
  const session = sessions.find(({ id }) => id === sessionId);
  if (!session) return <span className="muted">a deleted session</span>;
  const steps = from !== null && (to === from ? `step ${from}` : `steps ${from}–${to}`);
  return (
    <a className="truncate" href={sessionHref(sessionId, { step: from })} title={sessionName(session)}>
      {[named && clip(sessionName(session), 32), steps].filter(Boolean).join(', ')}
    </a>
  );
}
