import type { GuardEvent } from '../../../shared/model/guards';
import type {
  EngineStatus,
  QueuedReview,
  Review,
  ReviewDetail,
  ReviewQueue,
} from '../../../shared/model/review';
import { EngineRows } from '../../store/engine/engine-rows';
import { ReviewRows } from '../../store/engine/review-rows';
import { SessionReader } from '../../store/session-reader';
import { findSession, requireSession } from '../../store/sessions';
import type { Store } from '../../store/store';
import { currentSession, engineSession, settingsOf } from '../live-window';
import { findReview } from './verdicts';

const CLOSED_LISTED = 30;

export function reviewQueue(store: Store): ReviewQueue {
  const rows = new ReviewRows(store);
  const queued = ({ id, sessionId, attended, openedAt, closed, proposal }: Review): QueuedReview => {
    const { title, path, agent } = requireSession(store, sessionId).session;
    const { trigger, tokensBefore } = proposal;
    return {
      id,
      attended,
      openedAt,
      closed,
      trigger,
      tokensBefore,
      session: { id: sessionId, title, path, agent },
    };
  };
  return { open: rows.open().map(queued), closed: rows.latestClosed(CLOSED_LISTED).map(queued) };
}

export function reviewDetail(store: Store, id: string): ReviewDetail {
  const review = findReview(store, id);
  const reader = new SessionReader(store, review.sessionId);
  const session = engineSession(store, review.sessionId);
  const step = review.closed?.step ?? null;
  return {
    review,
    session: reader.session,
    source: forkSource(store, review.sessionId),
    pins: session.state.pins,
    acceptsAt: review.attended ? null : review.touchedAt + settingsOf(session).reviewTimeoutSeconds * 1000,
    committed:
      step === null
        ? null
        : { summary: reader.summaryText(step), state: commitState(reader, session.root, step) },
  };
}

function commitState(reader: SessionReader, root: string, step: number): 'latest' | 'superseded' | 'undone' {
  const rows = new EngineRows(reader.store);
  const tip = rows.tip(root);
  const point = tip && rows.undoPoint(tip.id);
  if (point?.sessionId === reader.session.id && point.step === step) return 'latest';
  const undoings = reader.events<Extract<GuardEvent, { type: 'compaction-undone' }>>(['compaction-undone']);
  return undoings.some(({ compactionStep }) => compactionStep === step) ? 'undone' : 'superseded';
}

/** Null if the session is no fork of ours, or its source has been deleted. */
export function forkSource(store: Store, id: string): { id: string; step: number } | null {
  const step = engineSession(store, id).state.forkedAt;
  const { parentId } = requireSession(store, id).session;
  return step !== undefined && parentId !== null && findSession(store, parentId)
    ? { id: parentId, step }
    : null;
}

export function engineStatus(store: Store, id: string): EngineStatus | null {
  const rows = new EngineRows(store);
  if (!rows.find(id)) return null;
  const session = currentSession(store, id);
  return {
    sessionId: session.id,
    settings: settingsOf(session),
    undoStep: rows.undoPoint(session.id)?.step ?? null,
    openReviewId: new ReviewRows(store).openIn(session.id)[0]?.id ?? null,
  };
}
