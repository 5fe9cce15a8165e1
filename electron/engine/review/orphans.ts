import { isDeepStrictEqual } from 'node:util';
import type { Review } from '../../../shared/model/review';
import { ReviewRows } from '../../store/engine/review-rows';
import { GuardRows } from '../../store/guards/guard-rows';
import { SessionReader } from '../../store/session-reader';
import type { Engine } from '../engine';
import { closeReview, HOLDER_GONE } from './closing';

/** Looks after open reviews whose holder is gone: a person's is taken up again, and an agent's is closed. */
export class OrphanWatch {
  private lapsedBefore = new Set<string>();

  /** Resolves when every review that it took up has ended. */
  async look(engine: Engine, signal: AbortSignal): Promise<void> {
    const { store, parts, clock, processes } = engine.context;
    const lapsed = new Set<string>();
    const orphans = store.read(() =>
      new ReviewRows(store).open().filter(({ sessionId, holder }) => {
        const lock = new GuardRows(store, sessionId).lock();
        const standing = lock?.holder === holder ? parts.checkLock(lock, clock.now(), processes) : 'dead';
        if (standing !== 'expired') return standing === 'dead';
        // After the machine has slept, a holder that still runs gets until the next look to renew.
        lapsed.add(holder);
        return this.lapsedBefore.has(holder);
      }),
    );
    this.lapsedBefore = lapsed;
    await Promise.all(orphans.map((review) => adopt(engine, review, signal)));
  }
}

async function adopt(engine: Engine, review: Review, signal: AbortSignal): Promise<void> {
  const { store } = engine.context;
  const isUnchanged = isDeepStrictEqual(
    new SessionReader(store, review.sessionId).window(),
    review.proposal.window,
  );
  if (review.attended && isUnchanged) {
    const request = { trigger: 'manual', attended: true, resume: review, signal } as const;
    const { outcome, reason } = await engine.compact(review.sessionId, request);
    // It waits for the next host, or another has just taken it.
    if (outcome === 'cancelled' || reason === 'lock-held' || reason === 'lock-error') return;
  }
  store.write(() => {
    const current = new ReviewRows(store).find(review.id);
    if (current?.holder !== review.holder) return;
    closeReview(engine.context, current, { decision: 'abandoned', message: HOLDER_GONE });
  });
}
