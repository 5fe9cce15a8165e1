import type { reviewCalls } from '../../../shared/api/calls/engine';
import { MemscopeError } from '../../../shared/model/errors';
import { currentSession } from '../../engine/live-window';
import { storedCounter } from '../../models/stored';
import { type Assessor, createAssessor } from '../../review/assess';
import { reviewDetail, reviewQueue } from '../../review/queue';
import { findReview, giveRuling, saveEdit } from '../../review/rulings';
import { addPin, pinsInForce, unpinFromSession } from '../../store/pins';
import { ReviewRows } from '../../store/review-rows';
import { deleteSession, requireSession } from '../../store/sessions';
import { systemProcesses } from '../../support/processes';
import type { HandlersFor } from '../context';
import { latestOnly } from '../latest-only';
import startEngine, { engineOf } from '../services/engine.service';

/** The requests for a proposal that can still be called off, by ticket. */
const startingReviews = (): Map<string, AbortController> => new Map();

/** A person types in one review at a time. */
const latestAssessor = latestOnly<Assessor>();

export const reviewHandlers: HandlersFor<typeof reviewCalls> = {
  'review.start'({ ticket, id, step, settings, focus, saveNotes }, { store, service }) {
    const byTicket = service(startingReviews);
    const cancel = new AbortController();
    byTicket.set(ticket, cancel);
    // The run goes on after the answer, for as long as its review does.
    return new Promise((resolve, reject) => {
      const run = service(startEngine).run(async (engine, closing) => {
        const sessionId = step === undefined ? engine.currentId(id) : engine.fork(id, step, settings);
        if (step === undefined) engine.configure(sessionId, settings);
        const result = await engine.compact(sessionId, {
          trigger: 'manual',
          focus: focus?.trim() || undefined,
          saveNotes,
          attended: requireSession(store, sessionId).session.origin === 'fork',
          signal: AbortSignal.any([closing, cancel.signal]),
          onReview(reviewId) {
            byTicket.delete(ticket);
            resolve({ reviewId });
          },
        });
        // A fork that got no proposal would only be litter.
        if (byTicket.has(ticket) && step !== undefined) deleteSession(store, sessionId);
        resolve({ result });
      });
      void run.catch(reject).finally(() => byTicket.delete(ticket));
    });
  },

  'review.cancelStart': ({ ticket }, { service }) => service(startingReviews).get(ticket)?.abort(),
  'review.queue': (_, { store }) => store.read(() => reviewQueue(store)),
  'review.detail': ({ reviewId }, { store }) => store.read(() => reviewDetail(store, reviewId)),

  async 'review.assess'({ reviewId, text }, context) {
    const { store } = context;
    const count = await storedCounter(store);
    return store.read(() => {
      const review = findReview(store, reviewId);
      const version = `${review.id} ${review.proposal.version}`;
      const assess = latestAssessor(context, version, () => createAssessor(store, review, count));
      return assess(text, pinsInForce(store, { sessionId: review.sessionId }));
    });
  },

  'review.saveDraft': async ({ reviewId, text, base }, context) =>
    saveEdit((await engineOf(context)).context, reviewId, text, base),
  'review.decide': async ({ reviewId, version, verdict }, context) =>
    giveRuling((await engineOf(context)).context, reviewId, version, verdict),

  'review.pin'({ reviewId, fact, pinned }, { store }) {
    const { sessionId } = findReview(store, reviewId);
    if (pinned) return void addPin(store, { text: fact, sessionId });
    unpinFromSession(store, sessionId, fact);
    if (pinsInForce(store, { sessionId }).includes(fact))
      throw new MemscopeError(
        'refused',
        'This is pinned for the whole project. Remove it on the Connect screen.',
      );
  },

  'review.setWaiting'({ id, ticket, waiting }, { store }) {
    const rows = new ReviewRows(store);
    if (waiting) rows.addWaitingRequest(ticket, currentSession(store, id).id, systemProcesses().self);
    else rows.removeWaitingRequest(ticket);
  },
};
