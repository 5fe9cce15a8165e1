import type { CompactionTrigger } from '../../../shared/model/compaction';
import type { CompactionSettings } from '../../../shared/model/compaction-settings';
import { MemscopeError, messageOf } from '../../../shared/model/errors';
import type { CompactionOutcome } from '../../../shared/model/guards';
import { toFailure } from '../../store/failures';
import { GuardRows } from '../../store/guards/guard-rows';
import { sleep } from '../../support/clock';
import { type EngineContext, ignoringFailure, randomId, recordEvent } from '../context';
import { type Refusal, secondsUntil } from './rules';

const BUSY_RETRY_MS = 50;

export const LEASE_LOST: Refusal = {
  reason: 'lease-lost',
  message: 'The lease on the lock ran out before the commit, so nothing was committed.',
  retryAt: null,
};

/** One holder's claim on a session's lock. It renews itself until it is released. */
export class Lease {
  readonly holder: string;
  private readonly context: EngineContext;
  private readonly sessionId: string;
  private readonly settings: CompactionSettings;
  private readonly rows: GuardRows;
  private readonly loss = new AbortController();
  private stopRenewing: () => void = () => {};

  constructor(context: EngineContext, sessionId: string, settings: CompactionSettings) {
    this.context = context;
    this.sessionId = sessionId;
    this.settings = settings;
    this.rows = new GuardRows(context.store, sessionId);
    this.holder = `pid=${context.processes.self.pid}:nonce=${randomId(context)}`;
  }

  /** Aborts when a renewal finds that another has the lock. */
  get lost(): AbortSignal {
    return this.loss.signal;
  }

  /** Null if the lock is now ours. It never waits for another holder, only for a busy database. */
  async take(trigger: CompactionTrigger): Promise<Refusal | null> {
    const { clock, store } = this.context;
    const giveUpAt = clock.now() + this.settings.busyRetrySeconds * 1000;
    for (;;) {
      try {
        const refusal = store.write(() => this.claim(trigger));
        if (!refusal) this.scheduleRenewal();
        return refusal;
      } catch (error) {
        const busy = toFailure(error).kind === 'store-busy';
        if (!busy || clock.now() >= giveUpAt) {
          return {
            reason: 'lock-error',
            message: `The lock could not be taken: ${messageOf(error)}`,
            retryAt: null,
          };
        }
        await sleep(clock, BUSY_RETRY_MS);
      }
    }
  }

  isHeld(): boolean {
    return this.context.parts.holdsLease(this.rows.lock(), this.holder, this.context.clock.now());
  }

  /** A lease that ran out, as when the machine slept, can still be renewed if nobody reclaimed it. */
  renew(): void {
    const { context, holder } = this;
    context.store.write(() => {
      const lock = this.rows.lock();
      if (lock?.holder !== holder) return;
      const expiresAt = context.clock.now() + this.settings.leaseSeconds * 1000;
      this.rows.setLock({ ...lock, expiresAt });
      recordEvent(context, this.sessionId, { type: 'lock-renewed', holder, expiresAt });
    });
    if (!this.isHeld()) this.loss.abort(new MemscopeError('conflict', LEASE_LOST.message));
  }

  release(outcome: CompactionOutcome): void {
    const { context, holder } = this;
    this.stopRenewing();
    ignoringFailure(() =>
      context.store.write(() => {
        if (this.rows.lock()?.holder !== holder) return;
        this.rows.setLock(null);
        recordEvent(context, this.sessionId, { type: 'lock-released', holder, outcome });
      }),
    );
  }

  private claim(trigger: CompactionTrigger): Refusal | null {
    const { context, holder, sessionId } = this;
    const now = context.clock.now();
    const lock = this.rows.lock();
    if (lock) {
      const standing = context.parts.checkLock(lock, now, context.processes);
      if (standing === 'held') {
        const message = `${lock.holder} holds the lock, on a lease with ${secondsUntil(lock.expiresAt, now)} left.`;
        return { reason: 'lock-held', message, retryAt: lock.expiresAt };
      }
      recordEvent(context, sessionId, { type: 'lock-reclaimed', holder: lock.holder, reason: standing });
    }
    const { pid, host } = context.processes.self;
    const expiresAt = now + this.settings.leaseSeconds * 1000;
    this.rows.setLock({ holder, pid, host, acquiredAt: now, expiresAt });
    recordEvent(context, sessionId, { type: 'lock-acquired', holder, pid, expiresAt, trigger });
    return null;
  }

  private scheduleRenewal(): void {
    this.stopRenewing = this.context.clock.after(this.settings.renewSeconds * 1000, () => {
      ignoringFailure(() => this.renew());
      if (!this.lost.aborted) this.scheduleRenewal();
    });
  }
}
