import type { Clock } from '../../support/clock';
import type { Liveness, Processes, ProcessId } from '../../support/processes';

export const HOME_HOST = 'simulated';

/**
 * A process that has a clock of its own, through which all that it waits for arrives. A stall holds
 * those timers back and a crash drops them, so neither runs any clean-up.
 */
export class SimulatedProcess implements Clock, Processes {
  readonly self: { pid: number; host: string };
  diedAt: number | null = null;
  private stalledUntil = 0;

  constructor(
    self: Processes['self'],
    private readonly clock: Clock,
    private readonly find: (pid: number) => SimulatedProcess | undefined,
  ) {
    this.self = self;
  }

  now(): number {
    return this.clock.now();
  }

  after(ms: number, run: () => void): () => void {
    const fire = (): void => {
      if (this.diedAt !== null) return;
      const left = this.stalledUntil - this.now();
      if (left > 0) cancel = this.clock.after(left, fire);
      else run();
    };
    let cancel = this.clock.after(ms, fire);
    return () => cancel();
  }

  liveness({ pid, host }: ProcessId): Liveness {
    if (pid === null || host !== this.self.host) return 'unknown';
    return this.find(pid)?.diedAt === null ? 'alive' : 'dead';
  }

  stall(ms: number): void {
    this.stalledUntil = this.now() + ms;
  }

  crash(): void {
    this.diedAt ??= this.now();
  }
}
