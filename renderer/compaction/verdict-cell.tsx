import { type ReactNode, useCallback } from 'react';
import { COMPACTION_VERDICTS } from '../../shared/model/diagnosis';
import type { Session } from '../../shared/model/session';
import { sessionHref } from '../app/router';
import { useSummaries } from '../findings/library-cell';
import { COMPACTION_TAB } from './current';
import { VerdictBadge } from './verdict-badge';

/** Later than any time in a log, so that the time only orders sessions with the same verdict. */
const RANK_MS = 1e14;

export function useVerdictRank(): (session: Session) => number {
  const summaries = useSummaries();
  return useCallback(
    ({ id, lastActivityAt }) => {
      const cut = summaries?.get(id)?.worstCut;
      const rank = cut ? COMPACTION_VERDICTS.length - COMPACTION_VERDICTS.indexOf(cut.verdict) : 0;
      return rank * RANK_MS + (lastActivityAt ?? 0);
    },
    [summaries],
  );
}

/** The worst verdict of the session, as a link to that compaction. */
export function VerdictCell({ session }: { session: Session }): ReactNode {
  const summary = useSummaries()?.get(session.id);
  if (!summary && session.compactionCount > 0) return <span className="muted small">checking…</span>;
  if (!summary?.worstCut) return null;
  const { verdict, step, headline } = summary.worstCut;
  return (
    <a className="verdict-link" href={sessionHref(session.id, { tab: COMPACTION_TAB, step })}>
      <VerdictBadge verdict={verdict} title={headline} />
    </a>
  );
}
