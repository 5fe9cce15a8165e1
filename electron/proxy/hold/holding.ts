import { hash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../../../shared/model/errors';
import type { EngineContext } from '../../engine/context';
import { requireSession } from '../../store/sessions';
import type { JsonObject } from '../../support/json';
import type { Caller } from '../../wire/caller';
import type { InterceptedCall } from '../interceptor';
import { REJECTED, refusal } from '../refusals';
import type { Reply } from '../upstream';
import { habitsOf, unframe } from './habits';
import { heldReply, type Judge } from './held-reply';
import { reviewHeld } from './held-review';

const KEEP_ALIVE_MS = 5000;
/** A recorder that takes longer is waiting for a locked store. */
const RECORDING_WAIT_MS = 10_000;

/** What has happened in a session's summary calls since its last step. */
interface Attempt {
  steps: number;
  pinsGiven: string[];
}

/** Holds agents' own summaries back for review. */
export class Holding {
  private readonly attempts = new LRUCache<string, Attempt>({ max: 100 });
  /** For a rejected call: until when the same call is the agent trying again by itself. */
  private readonly retriesEndAt = new LRUCache<string, number>({ max: 100 });

  constructor(
    private readonly context: EngineContext,
    private readonly onProblem: (message: string) => void,
    private readonly keepAliveMs = KEEP_ALIVE_MS,
  ) {}

  /** Null for a call that is not held. */
  async intercept(call: InterceptedCall, caller: Caller): Promise<Reply | null> {
    if (caller.purpose !== 'summary' || caller.isDraft) return null;
    const sessionId = await Promise.race([call.sessionId(), delay(RECORDING_WAIT_MS, null, { ref: false })]);
    if (sessionId === null) {
      this.onProblem('A summary passed without review, since its conversation was not recorded.');
      return null;
    }
    if (this.context.clock.now() < (this.retriesEndAt.get(keyOf(sessionId, call.body)) ?? 0)) {
      return refusal(400, REJECTED);
    }
    const reply = await call.send();
    if (reply.status !== 200) return reply;
    const judge: Judge = (text) =>
      this.judge(call, caller, sessionId, text).catch((error: unknown) => {
        if (!call.signal.aborted) this.onProblem(`A summary passed without review: ${messageOf(error)}`);
        return { text };
      });
    return heldReply(reply, { protocol: call.protocol, judge, keepAliveMs: this.keepAliveMs });
  }

  private async judge(
    { body, signal, struck }: InterceptedCall,
    caller: Caller,
    sessionId: string,
    text: string | null,
  ): ReturnType<Judge> {
    const habits = habitsOf(caller.format);
    const { summary: own, around } = unframe(text ?? '', habits);
    const summary = text === null ? null : struck(own);
    const { pinsGiven } = this.attemptIn(sessionId);
    const handed = await reviewHeld(this.context, {
      caller,
      request: body,
      summary,
      sessionId,
      signal,
      pinsGiven,
    });
    if (handed === 'rejected') {
      this.attempts.delete(sessionId);
      this.retriesEndAt.set(keyOf(sessionId, body), this.context.clock.now() + (habits.retryMs ?? 0));
      return handed;
    }
    pinsGiven.push(...handed.pins);
    return { text: handed.summary === null || handed.summary === summary ? text : around(handed.summary) };
  }

  private attemptIn(sessionId: string): Attempt {
    const { steps } = requireSession(this.context.store, sessionId).session;
    const earlier = this.attempts.get(sessionId);
    const attempt = earlier?.steps === steps ? earlier : { steps, pinsGiven: [] };
    this.attempts.set(sessionId, attempt);
    return attempt;
  }
}

/** A second try can differ in all but its messages, such as in whether it streams. */
function keyOf(sessionId: string, { messages, contents }: JsonObject): string {
  return hash('sha256', JSON.stringify([sessionId, messages, contents]));
}
