import { hostname } from 'node:os';

export interface ProcessId {
  pid: number | null;
  host: string | null;
}

export type Liveness = 'alive' | 'dead' | 'unknown';

/** Who we are, and whether another process still runs. */
export interface Processes {
  self: { pid: number; host: string };
  liveness(process: ProcessId): Liveness;
}

export function systemProcesses(): Processes {
  const self = { pid: process.pid, host: hostname() };
  return {
    self,
    liveness({ pid, host }) {
      // A pid from another machine or container says nothing here.
      if (pid === null || pid <= 0 || host !== self.host) return 'unknown';
      try {
        process.kill(pid, 0);
        return 'alive';
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        if (code === 'EPERM') return 'alive';
        return code === 'ESRCH' ? 'dead' : 'unknown';
      }
    },
  };
}
