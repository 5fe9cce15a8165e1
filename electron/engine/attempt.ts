import type { CompactionTrigger } from '../../shared/model/compaction';
import { type CompactionResult, KEPT_PART_NAMES } from '../../shared/model/compaction-result';
import { messageOf } from '../../shared/model/errors';
import type { Review } from '../../shared/model/review';
import { formatTokens } from '../analysis/format-tokens';
import { GuardRows } from '../store/guards/guard-rows';
import type { Committed } from './commit';
import { type EngineContext, ignoringFailure, recordEvent } from './context';
import { chooseCut, type Draft, SummaryFailed, suppliedDraft, writeDraft } from './draft';
import { runFlush } from './flush';
import { LEASE_LOST, Lease } from './guards/lease';
import { longestRefusal, type Refusal } from './guards/rules';
import { spendProbe } from './guards/transitions';
import { engineSession, type LiveWindow, readLiveWindow } from './live-window';
import { abandonOrphans } from './review/closing';
import { PendingReview } from './review/pending-review';

export interface CompactionRequest {
  trigger: CompactionTrigger;
  focus?: string | undefined;
  /** Used in place of calling a summarizer. */
  summary?: string | undefined;
  /** A person is starting this on a fork: it is reviewed whatever the mode, and waits for them. */
  attended?: boolean;
  /** An attended review whose holder is gone, to be taken up where it was left. */
  resume?: Review;
  /** Called once the proposal is waiting for a person. */
  onReview?(reviewId: string): void;
  signal?: AbortSignal | undefined;
}

/** The one path that every request to compact takes. */
export class Attempt {
  private readonly context: EngineContext;
  private readonly request: CompactionRequest;
  private readonly seen: LiveWindow;
  private readonly id: string;
  private readonly lease: Lease;
  private review: PendingReview | null = null;

  /** `seen` is the window that the request was made about. */
  constructor(context: EngineContext, seen: LiveWindow, request: CompactionRequest) {
    this.context = context;
    this.request = request;
    this.seen = seen;
    this.id = seen.session.id;
    this.lease = new Lease(context, this.id, seen.settings);
  }

  async run(): Promise<CompactionResult> {
    const refusal = this.guardRefusal() ?? (await this.lease.take(this.request.trigger));
    if (refusal) return this.refuse(refusal);
    const result = await this.underLock().catch((error: unknown) => this.interrupted(error));
    ignoringFailure(() => this.review?.close(result));
    this.lease.release(result.outcome);
    return result;
  }

  private async underLock(): Promise<CompactionResult> {
    const { context, request, lease, id } = this;
    const { trigger, resume, focus = null } = request;
    const signal = AbortSignal.any([lease.lost, ...(request.signal ? [request.signal] : [])]);
    signal.throwIfAborted();
    const live = readLiveWindow(context, id);
    const refusal = context.parts.checkCurrent(this.seen.session, live.session) ?? this.guardRefusal();
    if (refusal) return this.refuse(refusal);
    if (trigger !== 'manual') spendProbe(context, id, live.settings);
    abandonOrphans(context, id, resume?.id);

    const cut = chooseCut(context, live, resume?.proposal.tailFrom ?? null);
    if (cut.kind === 'no-range') return this.noRange(live, cut.why);
    let draft: Draft;
    if (resume) {
      const { summary, author, fallback } = resume.proposal;
      draft = { cut, summary, author, fallback };
    } else {
      await runFlush(context, live, 'compaction', signal);
      draft =
        request.summary !== undefined && cut.kind === 'summary'
          ? suppliedDraft(live, cut, request.summary)
          : await writeDraft(context, live, cut, { focus, note: null, signal });
    }

    const { review: mode } = live.settings;
    if (request.attended || mode === 'always' || (mode === 'manual-only' && trigger === 'manual')) {
      this.review = new PendingReview(context, live, lease, request);
      const approved = await this.review.decide(draft, signal);
      if (!approved) return this.unchanged('rejected', 'The reviewer rejected the compaction.');
      draft = approved;
    }
    signal.throwIfAborted();
    return context.store.write(() => this.commit(live, draft));
  }

  private commit(live: LiveWindow, draft: Draft): CompactionResult {
    const { context, lease, id } = this;
    const refusal = lease.isHeld()
      ? context.parts.checkCurrent(live.session, engineSession(context.store, id))
      : LEASE_LOST;
    if (refusal) return this.refuse(refusal);
    const { trigger } = this.request;
    const committed = context.parts.commit(context, { live, draft, trigger, holder: lease.holder });
    const { parts, ...sizes } = committed;
    const isOver = sizes.tokensAfter > live.limits.targetTokens;
    const message = describeCommit(committed, live.limits.targetTokens);
    if (isOver) {
      recordEvent(context, id, {
        type: 'compaction-warning',
        reason: 'over-target',
        message,
        tokens: sizes.tokensAfter,
      });
    }
    const overTarget = isOver ? parts : null;
    const result = {
      ...this.unchanged('committed', message),
      ...sizes,
      fallback: draft.fallback,
      overTarget,
    };
    this.review?.close(result);
    // In the same transaction: after a rotation, nobody would come to reclaim a dead holder's lock.
    lease.release(result.outcome);
    return result;
  }

  private guardRefusal(): Refusal | null {
    const { store, parts, clock } = this.context;
    return longestRefusal(
      parts.guards,
      new GuardRows(store, this.id).read(),
      this.request.trigger,
      clock.now(),
    );
  }

  private refuse(refusal: Refusal): CompactionResult {
    const { trigger } = this.request;
    ignoringFailure(() =>
      recordEvent(this.context, this.id, { type: 'compaction-skipped', trigger, ...refusal }),
    );
    return { ...this.unchanged('refused', refusal.message), ...refusal };
  }

  private noRange({ tokens, limits }: LiveWindow, why: string): CompactionResult {
    const message = `Nothing can be compacted at ${formatTokens(tokens)} tokens (trigger ${formatTokens(limits.triggerTokens)}): ${why}.`;
    recordEvent(this.context, this.id, { type: 'compaction-warning', reason: 'no-range', message, tokens });
    return this.unchanged('no-range', message);
  }

  private interrupted(error: unknown): CompactionResult {
    if (this.lease.lost.aborted) return this.refuse(LEASE_LOST);
    if (this.request.signal?.aborted) return this.unchanged('cancelled', 'The compaction was cancelled.');
    const { reason, retryAt } =
      error instanceof SummaryFailed ? error : { reason: 'other' as const, retryAt: null };
    const message = messageOf(error);
    const { trigger } = this.request;
    ignoringFailure(() =>
      recordEvent(this.context, this.id, { type: 'compaction-failed', trigger, reason, message }),
    );
    return { ...this.unchanged('failed', message), reason, retryAt };
  }

  private unchanged(outcome: CompactionResult['outcome'], message: string): CompactionResult {
    const { tokens, limits } = this.seen;
    return {
      outcome,
      sessionId: this.id,
      reason: null,
      message,
      retryAt: null,
      tokensBefore: tokens,
      tokensAfter: tokens,
      targetTokens: limits.targetTokens,
      summary: null,
      step: null,
      fallback: false,
      overTarget: null,
    };
  }
}

function describeCommit({ tokensBefore, tokensAfter, parts }: Committed, targetTokens: number): string {
  const sizes = `Compacted from ${formatTokens(tokensBefore)} to ${formatTokens(tokensAfter)} tokens`;
  if (tokensAfter <= targetTokens) return `${sizes}.`;
  const kept = parts
    .map(({ part, tokens }) => `${KEPT_PART_NAMES[part]} (${formatTokens(tokens)})`)
    .join(', ');
  return `${sizes}, which is over the target of ${formatTokens(targetTokens)}. What could not be cut: ${kept}.`;
}
