import { staleSources } from '../../importers/stored/refresh';
import type { HostContext, Service } from '../context';
import refreshJob, { REFRESH_LABEL } from '../jobs/refresh.job';
import { lookout } from '../lookout';
import { mayPass } from '../reply';

const RETRY_MS = 60_000;

/** After an upgrade, derives the stale sessions again. Until its turn comes, each is shown as it was. */
export default function startRefresh({ store, jobs }: HostContext): Service {
  const { now, close } = lookout(async () => {
    if (staleSources(store).length === 0) return null;
    const job = jobs.start(refreshJob, null, { label: REFRESH_LABEL, background: true });
    return mayPass((await jobs.settled(job)).error) ? RETRY_MS : null;
  });
  now();
  return { close };
}
