import { MemscopeError } from '../../../shared/model/errors';
import type { Review, Verdict } from '../../../shared/model/review';
import { ReviewRows } from '../../store/engine/review-rows';
import { GuardRows } from '../../store/guards/guard-rows';
import type { Store } from '../../store/store';
import type { EngineContext } from '../context';
import { summaryFault } from '../draft';
import { HOLDER_GONE } from './closing';

/** The person's side of a review. It needs nothing but the store that the holder also uses. */

export function findReview(store: Store, id: string): Review {
  const review = new ReviewRows(store).find(id);
  if (!review) throw new MemscopeError('not-found', `There is no review ${id}.`);
  return review;
}

function isAwaited({ store, clock, processes, parts }: EngineContext, review: Review): boolean {
  const lock = new GuardRows(store, review.sessionId).lock();
  if (lock?.holder !== review.holder) return false;
  // A holder that still runs renews its lease when the machine wakes.
  return parts.checkLock(lock, clock.now(), processes) === 'held' || processes.liveness(lock) === 'alive';
}

export function giveVerdict(context: EngineContext, id: string, version: number, verdict: Verdict): void {
  context.store.write(() => {
    const review = currentReview(context, id, version);
    const fault = verdictFault(context, review, verdict);
    if (fault) throw new MemscopeError('bad-input', fault);
    new ReviewRows(context.store).save({ ...review, verdict });
  });
}

/** Keeps a half-edited summary, and puts off the time at which the review is accepted unseen. */
export function saveDraft(context: EngineContext, id: string, version: number, text: string): void {
  context.store.write(() => {
    const review = currentReview(context, id, version);
    const draft = text === review.proposal.summary ? null : text.toWellFormed();
    new ReviewRows(context.store).save({ ...review, draft, touchedAt: context.clock.now() });
  });
}

function currentReview(context: EngineContext, id: string, version: number): Review {
  const review = findReview(context.store, id);
  const reason = whyStale(context, review, version);
  if (reason) throw new MemscopeError('conflict', `This proposal is no longer current. ${reason}`);
  return review;
}

function whyStale(context: EngineContext, review: Review, version: number): string | null {
  if (review.closed) return `Its review has ended (${review.closed.decision}): ${review.closed.message}`;
  if (review.proposal.version !== version) return 'It has been regenerated since.';
  if (review.verdict) return 'Another decision on it is being carried out.';
  return isAwaited(context, review) ? null : HOLDER_GONE;
}

function verdictFault({ countTokens }: EngineContext, { proposal }: Review, verdict: Verdict): string | null {
  if (verdict.action === 'edit') {
    if (proposal.summary === null) return `The ${proposal.strategy} strategy writes no summary to edit.`;
    const tokens = Math.round(countTokens(verdict.summary) * proposal.scale);
    return summaryFault(verdict.summary, tokens, proposal.removedTokens);
  }
  if (verdict.action !== 'regenerate' || verdict.tailFrom === undefined) return null;
  if (proposal.tailChoices.includes(verdict.tailFrom)) return null;
  return `The kept tail cannot begin at step ${verdict.tailFrom}: that would part a tool call from its result, or leave nothing to compact.`;
}
