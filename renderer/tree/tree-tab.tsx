import { Network } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { SessionTree } from '../../shared/api/calls/tree';
import { refresh, useAction, useCall } from '../app/calls';
import type { SessionProps } from '../app/feature';
import { useJob } from '../app/jobs';
import { navigate } from '../app/router';
import { Button, EmptyState, ErrorState, Loaded, Loading, Notice, plural } from '../ui';
import { Lineage } from './lineage';
import { usePhrase } from './phrase-box';
import { TreeExplorer } from './tree-explorer';

const MOST_LINES_NAMED = 6;

function Reconstruction({ session }: SessionProps): ReactNode {
  const { mutate, data, error } = useAction('tree.reconstruct', { quiet: true });
  const job = useJob(data);
  const { id, complete } = session;
  useEffect(() => {
    if (complete) mutate({ id });
  }, [mutate, id, complete]);
  useEffect(() => {
    if (job?.state === 'done') refresh('tree.ofSession');
  }, [job?.state]);
  const failure =
    error ?? (job?.state === 'cancelled' ? 'Laying out the tree was cancelled.' : job?.error?.message);
  if (failure) return <ErrorState error={failure} onRetry={() => mutate({ id })} />;
  return (
    <Loading label={complete ? 'Laying out the tree…' : 'The tree appears once the import has finished.'} />
  );
}

function listed(names: string[]): string {
  const more = names.length - MOST_LINES_NAMED;
  return names.slice(0, MOST_LINES_NAMED).join(', ') + (more > 0 ? ` and ${plural(more, 'other')}` : '');
}

function SavedViewNotice({ imported }: { imported: NonNullable<SessionTree['imported']> }): ReactNode {
  const { hasSavedView, onlySaved, onlyReconstructed } = imported;
  let last = 'The store has no usable saved view, so the last one is reconstructed too.';
  if (hasSavedView) {
    last = 'The last step shows the saved view, which the reconstruction matches.';
    if (onlySaved.length > 0) {
      last = `The last step shows the saved view, which has ${listed(onlySaved)} where the reconstruction has ${listed(onlyReconstructed)}.`;
    }
  }
  return (
    <Notice banner>
      Past views are reconstructed, as if each summary was ready before the next message. {last}
    </Notice>
  );
}

function Summaries(props: SessionProps): ReactNode {
  const { id } = props.session;
  const query = useCall('tree.summaries', { id, phrase: usePhrase() });
  const replay = (
    <Button onClick={() => navigate({ screen: 'replay', params: { log: id } })}>
      Replay it into a summary tree
    </Button>
  );
  return (
    <Loaded query={query}>
      {(all) =>
        all.length > 0 ? (
          <Lineage {...props} all={all} />
        ) : (
          <EmptyState icon={Network} title="Nothing has been summarized" action={replay}>
            Each compaction appears here over the messages and summaries that it replaced.
          </EmptyState>
        )
      }
    </Loaded>
  );
}

export function TreeTab(props: SessionProps): ReactNode {
  const { session, step } = props;
  const query = useCall('tree.ofSession', { id: session.id }, { keepPrevious: false });
  return (
    <Loaded query={query}>
      {({ state, imported }) => {
        if (state === 'none') return <Summaries key={session.id} {...props} />;
        if (state === 'stale') return <Reconstruction key={`${session.id} ${session.revision}`} {...props} />;
        const moment = { tree: { session: session.id }, step, afterBuilds: true };
        return (
          <div className="pane">
            {imported && <SavedViewNotice imported={imported} />}
            <TreeExplorer key={session.id} moment={moment} reconstructed={imported !== null} />
          </div>
        );
      }}
    </Loaded>
  );
}
