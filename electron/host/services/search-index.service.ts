import { FEW_UNINDEXED_STEPS } from '../../../shared/model/search';
import { indexState } from '../../store/search-index';
import type { HostContext, Service } from '../context';
import importJob from '../jobs/import.job';
import searchIndexJob from '../jobs/search-index.job';
import { lookout } from '../lookout';

const LOOK_INTERVAL_MS = 1500;
const SHARE_OF_A_CORE = 0.25;
/** A live session's trickle need not start a thread at each step. */
const FEW_STEPS_INTERVAL_MS = 15_000;
const RETRY_MS = 300_000;

/** Keeps the search index current, and gives way to imports. */
export default function startSearchIndex({ store, jobs }: HostContext): Service {
  let runningId: string | undefined;
  let endedAt = Number.NEGATIVE_INFINITY;

  const isImporting = (): boolean =>
    jobs
      .list()
      .some(({ kind, state, background }) => kind === importJob.kind && state === 'running' && !background);

  const looks = lookout(async () => {
    if (isImporting()) return LOOK_INTERVAL_MS;
    const { pendingSteps } = indexState(store);
    if (pendingSteps === 0) return null;
    if (pendingSteps <= FEW_UNINDEXED_STEPS && performance.now() - endedAt < FEW_STEPS_INTERVAL_MS)
      return LOOK_INTERVAL_MS;
    const options = { label: 'Indexing for search', background: true };
    const job = jobs.start(searchIndexJob, { share: SHARE_OF_A_CORE }, options);
    runningId = job.id;
    const { state } = await jobs.settled(job);
    runningId = undefined;
    endedAt = performance.now();
    return state === 'failed' ? RETRY_MS : LOOK_INTERVAL_MS;
  });

  looks.after(LOOK_INTERVAL_MS);
  return {
    onStoreChanged() {
      if (runningId && isImporting()) jobs.cancel(runningId);
      looks.after(LOOK_INTERVAL_MS);
    },
    close: looks.close,
  };
}
