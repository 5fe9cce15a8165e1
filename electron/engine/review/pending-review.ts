import type { CompactionResult } from '../../../shared/model/compaction-result';
import { MemscopeError } from '../../../shared/model/errors';
import type { ReviewDecision } from '../../../shared/model/guards';
import type { Proposal, Review, Verdict } from '../../../shared/model/review';
import { toEntries } from '../../../shared/model/window';
import { ReviewRows } from '../../store/engine/review-rows';
import { sleep } from '../../support/clock';
import type { CompactionRequest } from '../attempt';
import { type EngineContext, randomId, recordEvent } from '../context';
import { chooseCut, type Draft, SummaryFailed, suppliedDraft, writeDraft } from '../draft';
import type { Lease } from '../guards/lease';
import type { LiveWindow } from '../live-window';
import { tokensOf } from '../strategies/strategy';
import { closeReview } from './closing';
import { isReviewerAttached } from './reviewers';

/** The verdict may come from another process, so the store is the only place to look for it. */
const POLL_MS = 100;

/** The lock holder's side of a review: it proposes, waits, and acts on each verdict. */
export class PendingReview {
  private readonly context: EngineContext;
  private readonly live: LiveWindow;
  private readonly lease: Lease;
  private readonly request: CompactionRequest;
  private readonly rows: ReviewRows;
  private readonly id: string;
  private ending: { decision: ReviewDecision; text: string | null } = { decision: 'abandoned', text: null };

  constructor(context: EngineContext, live: LiveWindow, lease: Lease, request: CompactionRequest) {
    this.context = context;
    this.live = live;
    this.lease = lease;
    this.request = request;
    this.rows = new ReviewRows(context.store);
    this.id = request.resume?.id ?? `review-${randomId(context)}`;
  }

  /** Resolves to what may be committed, or null if it was rejected. */
  async decide(first: Draft, signal: AbortSignal): Promise<Draft | null> {
    let draft = first;
    this.open(draft);
    for (;;) {
      const verdict = await this.nextVerdict(signal);
      if (verdict?.action === 'regenerate') {
        draft = await this.regenerate(draft, verdict, signal);
        continue;
      }
      if (verdict?.action === 'edit') {
        const edited = suppliedDraft(this.live, draft.cut, verdict.summary);
        this.ending = { decision: 'edited', text: edited.summary };
        return edited;
      }
      const rejected = verdict?.action === 'reject';
      this.ending = { decision: rejected ? 'rejected' : verdict ? 'accepted' : 'unreviewed', text: null };
      return rejected ? null : draft;
    }
  }

  close({ outcome, message, step }: CompactionResult): void {
    // It is the person's to end: the next host takes it up again.
    if (this.request.attended && outcome === 'cancelled') return;
    const decided = outcome === 'committed' || outcome === 'rejected';
    const { decision, text } = decided ? this.ending : { decision: 'abandoned' as const, text: null };
    this.context.store.write(() => {
      const review = this.rows.find(this.id);
      if (review?.holder === this.lease.holder)
        closeReview(this.context, review, { decision, message, step }, text);
    });
  }

  private open(draft: Draft): void {
    const { resume, attended = false } = this.request;
    const now = this.context.clock.now();
    this.context.store.write(() => {
      // What the person did while nobody held the review still stands.
      const earlier = this.rows.find(this.id);
      this.rows.save({
        id: this.id,
        sessionId: this.live.session.id,
        holder: this.lease.holder,
        attended,
        openedAt: resume?.openedAt ?? now,
        touchedAt: now,
        proposal: this.proposal(draft, resume?.proposal.version ?? 1),
        draft: earlier?.draft ?? null,
        verdict: earlier?.verdict ?? null,
        closed: null,
      });
      if (!resume) this.recordRequest(draft);
    });
    this.request.onReview?.(this.id);
  }

  /** Null where nobody will give one. */
  private async nextVerdict(signal: AbortSignal): Promise<Verdict | null> {
    const { context, lease } = this;
    const { reviewTimeoutSeconds, reviewerGraceSeconds } = this.live.settings;
    for (;;) {
      const review = this.rows.find(this.id);
      if (!review) throw new MemscopeError('not-found', 'The session was deleted during its review.');
      if (!lease.isHeld()) lease.renew();
      signal.throwIfAborted();
      if (review.verdict) return review.verdict;
      const isSilent = context.clock.now() >= review.touchedAt + reviewTimeoutSeconds * 1000;
      if (!review.attended && (isSilent || !isReviewerAttached(context, reviewerGraceSeconds))) return null;
      await sleep(context.clock, POLL_MS, signal);
    }
  }

  /** A failure leaves the earlier proposal standing, with the reason beside it. */
  private async regenerate(
    earlier: Draft,
    { note, tailFrom }: Extract<Verdict, { action: 'regenerate' }>,
    signal: AbortSignal,
  ): Promise<Draft> {
    const { context, live, id } = this;
    const chosen = chooseCut(context, live, tailFrom ?? earlier.cut.tailFrom);
    const cut = chosen.kind === 'no-range' ? earlier.cut : chosen;
    const wishes = { focus: this.request.focus ?? null, note: note ?? null, signal };
    const settled = (): Partial<Review> => ({ verdict: null, touchedAt: context.clock.now() });
    try {
      const draft = await writeDraft(context, live, cut, wishes);
      context.store.write(() => {
        const event = {
          type: 'review-resolved',
          reviewId: id,
          decision: 'regenerated',
          text: wishes.note,
        } as const;
        recordEvent(context, live.session.id, event);
        this.recordRequest(draft);
        this.rows.update(id, ({ proposal, draft: edited }) => ({
          ...settled(),
          // Moving the boundary is no wish to be rid of one's edits.
          draft: tailFrom !== undefined && !note ? edited : null,
          proposal: this.proposal(draft, proposal.version + 1),
        }));
      });
      return draft;
    } catch (error) {
      if (!(error instanceof SummaryFailed)) throw error;
      this.rows.update(id, ({ proposal }) => ({
        ...settled(),
        proposal: { ...proposal, error: error.message },
      }));
      return earlier;
    }
  }

  private recordRequest({ summary }: Draft): void {
    recordEvent(this.context, this.live.session.id, {
      type: 'review-requested',
      reviewId: this.id,
      summary: summary ?? '',
      tokensBefore: this.live.tokens,
    });
  }

  private proposal({ cut, summary, author, fallback }: Draft, version: number): Proposal {
    const { live } = this;
    const kept = [...cut.head, ...cut.tail];
    return {
      version,
      trigger: this.request.trigger,
      strategy: live.settings.strategy,
      summary,
      author,
      fallback,
      window: live.entries,
      kept: toEntries(kept.map(({ item }) => item)),
      tailFrom: cut.tailFrom,
      tailChoices: cut.tailChoices,
      tokensBefore: live.tokens,
      keptTokens: live.overheadTokens + tokensOf(kept),
      overheadTokens: live.overheadTokens,
      removedTokens: tokensOf(cut.removed),
      summaryBudgetTokens: cut.summary?.budgetTokens ?? 0,
      targetTokens: live.limits.targetTokens,
      scale: live.scale,
      error: null,
    };
  }
}
