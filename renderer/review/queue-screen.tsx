import { ClipboardCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { QueuedReview } from '../../shared/model/review';
import { useCall } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { NotifyButton } from '../app/notifications';
import {
  Badge,
  type Column,
  EmptyState,
  Keys,
  Loaded,
  SafeText,
  ScrollArea,
  Spacer,
  sessionName,
  Table,
  Time,
  Tokens,
  Toolbar,
} from '../ui';
import { DecisionBadge, triggerLabel } from './labels';
import { openReview } from './places';

const COLUMNS: Column<QueuedReview>[] = [
  {
    title: 'State',
    width: 170,
    cell: ({ closed, agentWaits }) =>
      closed ? (
        <DecisionBadge decision={closed.decision} />
      ) : (
        <Badge tone={agentWaits ? 'warning' : 'accent'}>{agentWaits ? 'Agent is waiting' : 'Waiting'}</Badge>
      ),
  },
  { title: 'Session', cell: ({ session }) => <div className="truncate">{sessionName(session)}</div> },
  {
    title: 'Agent',
    width: 140,
    cell: ({ session }) => <SafeText as="div" className="truncate" text={session.agent} max={60} />,
  },
  { title: 'Why', width: 150, cell: ({ trigger }) => triggerLabel(trigger) },
  {
    title: 'Tokens before',
    align: 'end',
    width: 110,
    cell: ({ tokensBefore }) => <Tokens value={tokensBefore} provenance="estimated" />,
  },
  { title: 'Proposed', align: 'end', width: 110, cell: ({ openedAt }) => <Time value={openedAt} as="ago" /> },
];

export function QueueScreen(): ReactNode {
  const queue = useCall('review.queue', {});
  const oldest = queue.data?.open[0];
  useHotkeys('Review', [
    {
      keys: 'Enter',
      label: 'Open the review that has waited longest',
      run: () => oldest && openReview(oldest.id),
    },
  ]);
  return (
    <>
      <Toolbar>
        <h1>Review</h1>
        {queue.data && <span className="muted small">{queue.data.open.length || 'None'} waiting</span>}
        <Spacer />
        <NotifyButton>Notify me when an agent waits</NotifyButton>
      </Toolbar>
      <Loaded query={queue}>
        {({ open, closed }) =>
          open.length + closed.length === 0 ? (
            <EmptyState
              icon={ClipboardCheck}
              title="No compaction is waiting for review"
              action={<a href="#/library">Go to the Library</a>}
            >
              Open a session, go to any step and press <Keys keys="c" /> to propose one on a fork. To review
              an agent’s own summaries, start it with{' '}
              <code className="number">memscope run --review -- claude</code>.
            </EmptyState>
          ) : (
            <ScrollArea label="Reviews" className="review-queue">
              <Table
                label="Reviews, waiting ones first"
                columns={COLUMNS}
                rows={[...open, ...closed]}
                rowKey={({ id }) => id}
                onSelect={({ id }) => openReview(id)}
              />
            </ScrollArea>
          )
        }
      </Loaded>
    </>
  );
}
