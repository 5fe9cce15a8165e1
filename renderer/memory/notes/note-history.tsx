import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { AUTHOR_LABELS, changeTitle, type NoteHistoryEntry } from '../../../shared/model/memory';
import { useCall } from '../../app/calls';
import {
  Badge,
  Button,
  EmptyState,
  Loaded,
  SafeText,
  Spacer,
  Time,
  Toolbar,
  useVisitState,
  VirtualList,
} from '../../ui';
import { SourceLink } from '../source-link';

const PAGE = 500;
const MAX_SHOWN = 100_000;

export function NoteHistory(): ReactNode {
  const [limit, setLimit] = useVisitState('changes shown', PAGE);
  const history = useCall('memory.noteHistory', { limit });
  return (
    <>
      <Toolbar>
        <h2>History</h2>
        <Spacer />
        {history.data?.length === limit && limit < MAX_SHOWN && (
          <Button small onClick={() => setLimit(limit + PAGE)}>
            Load older
          </Button>
        )}
      </Toolbar>
      <Loaded query={history}>
        {(entries) =>
          entries.length === 0 ? (
            <EmptyState icon={History} title="No changes yet">
              Writes and refusals are listed here.
            </EmptyState>
          ) : (
            <VirtualList label="History" rows={entries} rowHeight={72}>
              {(entry) => <Change entry={entry} />}
            </VirtualList>
          )
        }
      </Loaded>
    </>
  );
}

function Change({ entry: { change, time, sessionId, step } }: { entry: NoteHistoryEntry }): ReactNode {
  const isRefused = change.type === 'memory-refused';
  return (
    <div className="stack memory-change memory-history">
      <div className="row small">
        <Badge tone={isRefused ? 'danger' : change.action === 'remove' ? 'neutral' : 'success'}>
          {changeTitle(change)}
        </Badge>
        <span className="muted number">{AUTHOR_LABELS[change.author]}</span>
        <SourceLink sessionId={sessionId} from={step} />
        <Spacer />
        <span className="muted">
          <Time value={time} as="ago" />
        </span>
      </div>
      {!isRefused && change.previous !== null && (
        <SafeText as="del" className="pre muted" text={change.previous} />
      )}
      {change.content !== null && (
        <SafeText as="p" className="pre" text={change.content} max={isRefused ? 400 : undefined} />
      )}
      {isRefused && <SafeText as="span" className="field-error" text={change.message} />}
    </div>
  );
}
