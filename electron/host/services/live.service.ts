import type { HostContext, Service } from '../context';
import followJob from '../jobs/follow.job';
import { lookout } from '../lookout';

const FIRST_RESTART_MS = 5000;
const LAST_RESTART_MS = 300_000;

/** Keeps one follower running, in a thread of its own. */
export default function startLive({ jobs }: HostContext): Service {
  const since = Date.now();
  let restarts = 0;
  const { now, close } = lookout(async () => {
    await jobs.settled(jobs.start(followJob, { since }, { label: 'Following logs', background: true }));
    return Math.min(FIRST_RESTART_MS * 2 ** restarts++, LAST_RESTART_MS);
  });
  now();
  return { close };
}
