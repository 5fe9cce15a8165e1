import { messageOf } from '../../shared/model/errors';
import type { FailureReason } from '../../shared/model/guards';
import type { ModelFault } from '../../shared/model/models';
import { isPinNote, withoutPins, withPins } from '../../shared/model/pins';
import { sessionMasker } from '../analysis/export/session-masker';
import { ModelError } from '../models/model';
import { summaryFault } from '../review/summary-fault';
import { pinsInForce } from '../store/pins';
import { SessionReader } from '../store/session-reader';
import type { EngineContext } from './context';
import { withinDeadline } from './deadline';
import type { SummaryFailure } from './guards/rules';
import { clearCooldown, startCooldown } from './guards/transitions';
import type { LiveWindow } from './live-window';
import { holds } from './strategies/layout';
import { type Cut, type NoRange, tokensOf, type WindowMessage } from './strategies/strategy';
import { extractiveSummarizer } from './summarizers/extractive';
import type { Summarizer, SummaryRequest } from './summarizers/summarizer';

/** A compaction that is worked out, and not yet committed. */
export interface Draft {
  cut: Cut;
  /** Without the pinned facts. */
  summary: string | null;
  author: string | null;
  fallback: boolean;
}

type Wishes = Pick<SummaryRequest, 'focus' | 'note' | 'signal'>;

/** No usable summary came. */
export class SummaryFailed extends Error {
  constructor(
    readonly reason: FailureReason,
    message: string,
    readonly retryAt: number | null,
  ) {
    super(message);
  }
}

const FAILURE_OF_FAULT: Record<ModelFault, FailureReason> = {
  timeout: 'timeout',
  'rate-limit': 'rate-limit',
  network: 'network',
  malformed: 'malformed',
  'cut-off': 'malformed',
  empty: 'malformed',
  overflow: 'overflow',
  'silent-cut': 'overflow',
  'no-provider': 'no-provider',
  auth: 'unauthorized',
  server: 'server-error',
  cancelled: 'other',
};

export function chooseCut(context: EngineContext, live: LiveWindow, tailFrom: number | null): Cut | NoRange {
  const { session, settings, limits, countTokens } = live;
  const pins = pinsInForce(context.store, { sessionId: session.id });
  return context.parts.strategies[settings.strategy]({
    sessionId: session.id,
    // Each commit writes the pinned facts anew.
    messages: live.messages.filter((message) => !carriesOnlyPins(message)),
    limits,
    reservedTokens: live.overheadTokens + countTokens(`\n\n${withPins('', pins)}`),
    settings,
    countTokens,
    tailFrom,
  });
}

function carriesOnlyPins({ step: { blocks } }: WindowMessage): boolean {
  return blocks.every((block) => block.kind === 'injected' && isPinNote(block.text));
}

export function suppliedDraft(live: LiveWindow, cut: Cut, supplied: string): Draft {
  const summary = supplied.toWellFormed();
  const fault = summaryFault(summary, live.countTokens(summary), tokensOf(cut.removed));
  if (fault) throw new SummaryFailed('malformed', fault, null);
  return { cut, summary, author: 'supplied', fallback: false };
}

/** Calls the summarizer if the cut needs one, and moves the cooldown by how that went. */
export async function writeDraft(
  context: EngineContext,
  live: LiveWindow,
  cut: Cut,
  wishes: Wishes,
): Promise<Draft> {
  if (!cut.summary) return { cut, summary: null, author: null, fallback: false };
  const { session, settings } = live;
  const draftBy = async (summarizer: Summarizer, fallback: boolean): Promise<Draft> => {
    const summary = await summarize(context, live, cut, summarizer, wishes);
    return { cut, summary, author: summarizer.name, fallback };
  };
  try {
    const draft = await draftBy(cut.summary.summarizer ?? context.summarizer(settings), false);
    clearCooldown(context, session.id, 'summary');
    return draft;
  } catch (error) {
    wishes.signal.throwIfAborted();
    const failure = failureOf(error);
    const retryAt = startCooldown(context, session.id, failure, settings);
    if (settings.offlineFallback) return draftBy(extractiveSummarizer, true);
    throw new SummaryFailed(failure.reason, failure.message, retryAt);
  }
}

function failureOf(error: unknown): SummaryFailure {
  if (!(error instanceof ModelError))
    return { reason: 'other', message: messageOf(error), retryAfterMs: null };
  return { reason: FAILURE_OF_FAULT[error.fault], message: error.message, retryAfterMs: error.retryAfterMs };
}

async function summarize(
  context: EngineContext,
  live: LiveWindow,
  cut: Cut,
  summarizer: Summarizer,
  { focus, note, signal }: Wishes,
): Promise<string> {
  const earlier = cut.removed
    .flatMap(({ step }) => step.blocks)
    .filter((block) => block.kind === 'summary' && !block.unreadable);
  const request = {
    previous: earlier.map((block) => withoutPins(block.text)).join('\n\n') || null,
    messages: cut.removed.filter((message) => !isOnlySummary(message)).map(({ step }) => step),
    kept: [...cut.head, ...cut.tail].map(({ step }) => step),
    budgetTokens: cut.summary?.budgetTokens ?? 0,
    countTokens: live.countTokens,
    focus,
    note,
    masker: () => sessionMasker(new SessionReader(context.store, live.session.id)),
  };
  const reply = await withinDeadline(context, live, signal, (inner) =>
    summarizer.summarize({ ...request, signal: inner }),
  );
  const summary = reply.trim().toWellFormed();
  const fault = summaryFault(summary, live.countTokens(summary), tokensOf(cut.removed));
  if (fault) throw new ModelError('malformed', fault);
  return summary;
}

function isOnlySummary(message: WindowMessage): boolean {
  return message.step.blocks.length === 1 && holds(message, 'summary');
}
