import { randomUUID } from 'node:crypto';
import { MemscopeError } from '../../../shared/model/errors';
import { deleteLease, type LeaseRow, putLease, readLease } from '../../store/memory/learn-lease';
import type { Store } from '../../store/store';
import { type Clock, sleep } from '../../support/clock';
import { systemProcesses } from '../../support/processes';

const LEASE_MS = 120_000;
const RENEW_MS = 20_000;
const POLL_MS = 100;

/** The job that is running now, in any process. A lease that was left behind counts for nothing. */
export function liveLease(store: Store, now: number): LeaseRow | null {
  const lease = readLease(store);
  return lease && lease.expiresAt > now && systemProcesses().liveness(lease) !== 'dead' ? lease : null;
}

/** The right to run a job, which one holder has at a time, and within it a segment's right to write. */
export class Lease {
  private readonly holder = randomUUID();
  private stopRenewing = (): void => {};

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** Waits for its turn. */
  async acquire(requestId: string, signal: AbortSignal | undefined, onWait: () => void): Promise<void> {
    if (!this.tryToTake(requestId)) {
      onWait();
      do await sleep(this.clock, POLL_MS, signal);
      while (!this.tryToTake(requestId));
    }
    this.renewLater();
  }

  get held(): boolean {
    return readLease(this.store)?.holder === this.holder;
  }

  /** Opens a segment's scope, and so closes any other. */
  openScope(segment: number): void {
    this.change({ segment });
  }

  /** Runs a write if the segment's scope is open, checking that in the same transaction. */
  writeInScope<Result>(segment: number, write: () => Result): Result {
    return this.store.write(() => {
      if (this.held && readLease(this.store)?.segment === segment) return write();
      throw new MemscopeError('cancelled', `Segment ${segment} is closed, and can no longer write.`);
    });
  }

  /** Closes the open scope too. */
  release(): void {
    this.stopRenewing();
    deleteLease(this.store, this.holder);
  }

  private tryToTake(requestId: string): boolean {
    return this.store.write(() => {
      const now = this.clock.now();
      if (liveLease(this.store, now)) return false;
      const { self } = systemProcesses();
      putLease(this.store, {
        ...self,
        holder: this.holder,
        requestId,
        expiresAt: now + LEASE_MS,
        segment: null,
      });
      return true;
    });
  }

  private change(change: Partial<LeaseRow>): void {
    this.store.write(() => {
      const lease = readLease(this.store);
      if (lease?.holder !== this.holder)
        throw new MemscopeError('conflict', 'The job stalled, and another took its turn.');
      putLease(this.store, { ...lease, ...change, expiresAt: this.clock.now() + LEASE_MS });
    });
  }

  private renewLater(): void {
    this.stopRenewing = this.clock.after(RENEW_MS, () => {
      this.renewLater();
      try {
        this.change({});
      } catch {
        // A busy store is tried again, and a lost lease stops the job at its next write.
      }
    });
  }
}
