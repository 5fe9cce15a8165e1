import type { CompactionTrigger } from '../../shared/model/compaction';
import { type CompactionResult, KEPT_PART_NAMES } from '../../shared/model/compaction-result';
import { messageOf } from '../../shared/model/errors';
import { formatTokens } from '../analysis/format-tokens';
import { unfinishedReview } from '../review/orphans';
import { PendingReview } from '../review/pending-review';
import { GuardRows } from '../store/guards/guard-rows';
import { requireSession } from '../store/sessions';
import type { Committed } from './commit';
import { ignoringFailure, randomId, recordEvent, recordWarning } from './context';
import { chooseCut, type Draft, SummaryFailed, suppliedDraft, writeDraft } from './draft';
import { runFlush } from './flush';
import { longestRefusal, type Refusal } from './guards/rules';
import { LEASE_LOST, SessionLock } from './guards/session-lock';
import { spendProbe, startRest } from './guards/transitions';
import { engineSession, type LiveWindow, readLiveWindow } from './live-window';
import type { CommittingContext } from './parts';
import { draftOf, proposalOf } from './proposal';
import type { Cut } from './strategies/strategy';
import { isCut } from './strategies/stubs';

export interface CompactionRequest {
  trigger: CompactionTrigger;
  focus?: string | undefined;
  /** Used in place of calling a summarizer. */
  summary?: string | undefined;
  /** A person is starting this on a fork: it is reviewed whatever the mode, and waits for them. */
  attended?: boolean;
  /** A fork is an experiment, so its compaction saves no notes without this. */
  saveNotes?: boolean;
  /** The id of an attended review whose holder is gone, to be taken up where it was left. */
  resume?: string;
  /** Called once the proposal is waiting for a person. */
  onReview?(reviewId: string): void;
  signal?: AbortSignal | undefined;
}

/** The one path that every request to compact takes. */
export class Attempt {
  private readonly id: string;
  private readonly lock: SessionLock;
  private review: PendingReview | null = null;
  private flushError: string | null = null;

  /** `seen` is the window that the request was made about. */
  constructor(
    private readonly context: CommittingContext,
    private readonly seen: LiveWindow,
    private readonly request: CompactionRequest,
  ) {
    this.id = seen.session.id;
    this.lock = new SessionLock(context, this.id, seen.settings);
  }

  async run(): Promise<CompactionResult> {
    const refusal = this.guardRefusal() ?? (await this.lock.take(this.request.trigger));
    if (refusal) return this.refuse(refusal);
    const result = await this.underLock().catch((error: unknown) => this.interrupted(error));
    ignoringFailure(() => this.closeReview(result));
    this.lock.release(result.outcome);
    return result;
  }

  private async underLock(): Promise<CompactionResult> {
    const { context, request, lock, id } = this;
    const { trigger, resume } = request;
    const signal = AbortSignal.any([lock.lease.lost, ...(request.signal ? [request.signal] : [])]);
    signal.throwIfAborted();
    const live = readLiveWindow(context, id);
    const refusal = context.parts.checkCurrent(this.seen.session, live.session) ?? this.guardRefusal();
    if (refusal) return this.refuse(refusal);
    if (trigger !== 'manual') spendProbe(context, id, live.settings);

    const unfinished = unfinishedReview(context, id, resume);
    // A new manual request brings wishes of its own, and so gets a summary of its own.
    const earlier = resume || trigger !== 'manual' ? unfinished?.proposal : undefined;
    let first = earlier && draftOf(context, live, earlier);
    if (first) this.flushError = earlier?.flushError ?? null;
    else {
      const cut = chooseCut(context, live, null);
      if (cut.kind === 'no-range') return this.noRange(live, cut.why);
      first = await this.newDraft(live, cut, signal);
    }

    // An edit that a restart or a failure cut short is taken up whatever the mode, if there is a summary for it.
    const isEdited = typeof unfinished?.draft === 'string';
    const earlierId = isEdited && first.summary === null ? undefined : unfinished?.id;
    const { review: mode } = live.settings;
    const isAsked = request.attended || mode === 'always' || (mode === 'manual-only' && trigger === 'manual');
    const draft =
      isAsked || (isEdited && earlierId) ? await this.reviewed(live, first, signal, earlierId) : first;
    if (!draft) {
      startRest(context, id, live.settings);
      return this.unchanged('rejected', 'The reviewer rejected the compaction.');
    }
    signal.throwIfAborted();
    return context.store.write(() => this.commit(live, draft));
  }

  private async newDraft(live: LiveWindow, cut: Cut, signal: AbortSignal): Promise<Draft> {
    const { context } = this;
    const { summary, saveNotes, focus = null } = this.request;
    if (saveNotes || requireSession(context.store, this.id).session.origin !== 'fork')
      this.flushError = await runFlush(context, live, 'compaction', signal);
    if (summary !== undefined && cut.kind === 'summary') return suppliedDraft(live, cut, summary);
    return writeDraft(context, live, cut, { focus, note: null, signal });
  }

  /** Resolves to what may be committed, or to null if it was rejected. */
  private async reviewed(
    live: LiveWindow,
    first: Draft,
    signal: AbortSignal,
    reviewId = `review-${randomId(this.context)}`,
  ): Promise<Draft | null> {
    const { context, lock, flushError } = this;
    const { trigger, attended = false, focus = null, onReview } = this.request;
    let draft = first;
    this.review = new PendingReview(context, reviewId, {
      sessionId: this.id,
      holder: lock.holder,
      attended,
      timeoutSeconds: live.settings.reviewTimeoutSeconds,
      graceSeconds: live.settings.reviewerGraceSeconds,
      keepLock: () => lock.isHeld() || lock.lease.renew(),
      async regenerate({ note = null, tailFrom = draft.cut.tailFrom }) {
        const cut = chooseCut(context, live, tailFrom);
        draft = await writeDraft(context, live, cut.kind === 'no-range' ? draft.cut : cut, {
          focus,
          note,
          signal,
        });
        return proposalOf(live, draft, trigger, flushError);
      },
    });
    this.review.open(proposalOf(live, draft, trigger, flushError));
    onReview?.(reviewId);
    const { decision, edit } = await this.review.decide(signal);
    if (decision === 'rejected') return null;
    return edit === null ? draft : suppliedDraft(live, draft.cut, edit);
  }

  private closeReview({ outcome, message, step }: CompactionResult): void {
    // It is the person's to end: the next host takes it up again.
    if (this.request.attended && outcome === 'cancelled') return;
    this.review?.close(outcome === 'committed' || outcome === 'rejected', message, step);
  }

  private commit(live: LiveWindow, draft: Draft): CompactionResult {
    const { context, lock, id } = this;
    const refusal = lock.isHeld()
      ? context.parts.checkCurrent(live.session, engineSession(context.store, id))
      : LEASE_LOST;
    if (refusal) return this.refuse(refusal);
    const { trigger } = this.request;
    const committed = context.parts.commit(context, { live, draft, trigger, holder: lock.holder });
    const { parts, ...sizes } = committed;
    const isOver = sizes.tokensAfter > live.limits.targetTokens;
    const message = describeCommit(committed, live.limits.targetTokens) + describeCutResults(draft);
    if (isOver) recordWarning(context, id, { reason: 'over-target', message, tokens: sizes.tokensAfter });
    const overTarget = isOver ? parts : null;
    const result = {
      ...this.unchanged('committed', message),
      ...sizes,
      fallback: draft.fallback,
      overTarget,
    };
    this.closeReview(result);
    // In the same transaction: after a rotation, nobody would come to reclaim a dead holder's lock.
    lock.release(result.outcome);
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
    recordWarning(this.context, this.id, { reason: 'no-range', message, tokens });
    return this.unchanged('no-range', message);
  }

  private interrupted(error: unknown): CompactionResult {
    if (this.lock.lease.lost.aborted) return this.refuse(LEASE_LOST);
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
      flushError: this.flushError,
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

function describeCutResults({ cut }: Draft): string {
  const count = cut.tail.filter(isCut).length;
  if (count === 0) return '';
  return ` ${count === 1 ? 'One tool result is' : `${count} tool results are`} cut in the window, and whole in the log.`;
}
