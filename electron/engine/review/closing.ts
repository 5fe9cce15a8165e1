import type { Review } from '../../../shared/model/review';
import { ReviewRows } from '../../store/engine/review-rows';
import { type EngineContext, recordEvent } from '../context';

export function closeReview(
  context: EngineContext,
  review: Review,
  closed: NonNullable<Review['closed']>,
  text: string | null = null,
): void {
  if (review.closed) return;
  context.store.write(() => {
    new ReviewRows(context.store).save({ ...review, verdict: null, closed });
    const { decision } = closed;
    recordEvent(context, review.sessionId, { type: 'review-resolved', reviewId: review.id, decision, text });
  });
}

export const HOLDER_GONE = 'The process that proposed it has ended or lost the lock. Nothing was committed.';

/** For a new lock holder: whatever is still open in the session has nobody waiting for it. */
export function abandonOrphans(context: EngineContext, sessionId: string, except?: string): void {
  for (const review of new ReviewRows(context.store).openIn(sessionId)) {
    if (review.id !== except) closeReview(context, review, { decision: 'abandoned', message: HOLDER_GONE });
  }
}
