import type { ReactNode } from 'react';
import { type Session, stepsHeld } from '../../shared/model/session';
import type { LibraryColumn } from '../app/feature';
import { formatCount, lastPathPart, NotLogged, SafeText, Time, Tokens, visibleText } from '../ui';
import type { SortValue } from './listing';

const SPARK_HEIGHT = 20;

function Sparkline({ values }: { values: number[] }): ReactNode {
  const max = Math.max(1, ...values);
  const outline = values
    .map((value, index) => `V${(SPARK_HEIGHT * (1 - value / max)).toFixed(1)}H${index + 1}`)
    .join('');
  return (
    <svg
      className="sparkline"
      viewBox={`0 0 ${values.length || 1} ${SPARK_HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label="Context size over the session"
    >
      <path d={`M0 ${SPARK_HEIGHT}${outline}V${SPARK_HEIGHT}z`} />
    </svg>
  );
}

function column(
  heading: Pick<LibraryColumn, 'id' | 'title' | 'order' | 'width' | 'align'>,
  sortValue: SortValue | null,
  cell: (session: Session) => ReactNode,
): LibraryColumn {
  return {
    ...heading,
    component: ({ session }) => cell(session),
    useSortValue: sortValue ? () => sortValue : undefined,
  };
}

export const COLUMNS: LibraryColumn[] = [
  column(
    { id: 'agent', title: 'Agent', order: 10, width: 104 },
    ({ agent }) => agent,
    ({ agent }) => <SafeText text={agent} max={100} />,
  ),
  column(
    { id: 'project', title: 'Project', order: 20, width: 120 },
    ({ project }) => project && lastPathPart(project),
    ({ project }) =>
      project === null ? (
        <NotLogged />
      ) : (
        <SafeText as="span" title={visibleText(project)} text={lastPathPart(project)} max={100} />
      ),
  ),
  column(
    { id: 'activity', title: 'Last activity', order: 30, width: 112 },
    ({ lastActivityAt }) => lastActivityAt,
    ({ lastActivityAt }) => <Time value={lastActivityAt} as="ago" />,
  ),
  column({ id: 'steps', title: 'Steps', order: 40, width: 78, align: 'end' }, stepsHeld, (session) =>
    formatCount(stepsHeld(session)),
  ),
  column({ id: 'context', title: 'Context', order: 50, width: 88 }, null, ({ sparkline }) => (
    <Sparkline values={sparkline} />
  )),
  column(
    { id: 'peak', title: 'Peak', order: 60, width: 90, align: 'end' },
    ({ peakContextTokens }) => peakContextTokens,
    ({ peakContextTokens, origin }) => (
      <Tokens
        value={peakContextTokens}
        provenance={origin === 'simulated' ? 'simulated' : 'recorded'}
        compact
      />
    ),
  ),
  column(
    { id: 'compactions', title: 'Compactions', order: 70, width: 108, align: 'end' },
    ({ compactionCount }) => compactionCount,
    ({ compactionCount }) => (
      <span className={compactionCount === 0 ? 'muted' : undefined}>{formatCount(compactionCount)}</span>
    ),
  ),
];
