import type { HostContext, Service } from '../context';
import followJob from '../jobs/follow.job';

const FIRST_RESTART_MS = 5000;
const LAST_RESTART_MS = 300_000;

/** Keeps one follower running, in a thread of its own. */
export default function startLive({ jobs }: HostContext): Service {
  const since = Date.now();
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  async function follow(restartMs: number): Promise<void> {
    await jobs.settled(jobs.start(followJob, { since }, { label: 'Following logs', background: true }));
    if (!closed) timer = setTimeout(follow, restartMs, Math.min(2 * restartMs, LAST_RESTART_MS)).unref();
  }

  void follow(FIRST_RESTART_MS);
  return {
    close() {
      closed = true;
      clearTimeout(timer);
    },
  };
}
