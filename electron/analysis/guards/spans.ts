import type { SessionEvent } from '../../../shared/model/events';
import { type GuardLane, type GuardSpan, holderName } from '../../../shared/model/guard-history';
import type { GuardEvent } from '../../../shared/model/guards';
import { asClause, BREAKER_CAUSES } from './wording';

type Event = SessionEvent<GuardEvent>;

export interface StepClock {
  lastStep: number;
  /** The last step at or before a time. */
  stepAtTime(time: number): number;
}

/** Folds events, given in order, into the stretches over which each guard was in force. */
export function spansOf(events: readonly Event[], clock: StepClock): GuardSpan[] {
  const spans: GuardSpan[] = [];
  /** By lane, and for locks by holder. Until it is closed, a span's `toTime` is its deadline. */
  const open = new Map<string, GuardSpan>();
  let lastHolder = '';

  for (const event of events) {
    switch (event.type) {
      case 'lock-acquired': {
        const name = holderName(event.holder, event.pid);
        lastHolder = event.holder;
        begin(`lock ${event.holder}`, 'lock', event, event.expiresAt, [name, `${name} held the lock`]);
        break;
      }
      case 'lock-renewed': {
        const span = open.get(`lock ${event.holder}`);
        if (span) span.toTime = event.expiresAt;
        break;
      }
      case 'lock-released':
        close(`lock ${event.holder ?? lastHolder}`, event, event.outcome);
        break;
      case 'lock-reclaimed':
        close(`lock ${event.holder ?? lastHolder}`, event, 'lost');
        break;
      case 'cooldown-started': {
        const clause = `a cooldown was in force after a failure${event.message ? ` (${asClause(event.message)})` : ''}`;
        const label = event.reason === null || event.reason === 'other' ? 'failure' : event.reason;
        begin('cooldown', 'cooldown', event, event.until, [label, clause]);
        break;
      }
      case 'cooldown-cleared':
        close('cooldown', event);
        break;
      case 'breaker-tripped': {
        const clause = `the breaker was tripped${event.reason ? ` by repeated ${BREAKER_CAUSES[event.reason]}` : ''}`;
        if (!open.has('breaker'))
          begin('breaker', 'breaker', event, null, [event.reason ?? 'tripped', clause]);
        break;
      }
      case 'breaker-reset':
        close('breaker', event);
        break;
      case 'rest-started':
        begin('rest', 'rest', event, event.until, ['rest', 'the session was resting after a rejection']);
        break;
      case 'compaction-committed':
        if (event.restUntil === null) break;
        begin('rest', 'rest', event, event.restUntil, ['rest', 'the session was resting after a compaction']);
        break;
    }
  }

  for (const span of open.values()) {
    endAtDeadline(span);
    if (span.lane === 'lock') span.isOpen = true;
  }
  return spans;

  function begin(
    key: string,
    lane: GuardLane,
    event: Event,
    deadline: number | null,
    [label, clause]: [string, string],
  ): void {
    close(key, event);
    // A guard that was read from an agent's database may have ended before we first saw it.
    const isPast = deadline !== null && event.time !== null && deadline < event.time;
    const fromStep = Math.max(0, isPast ? Math.min(event.step, clock.stepAtTime(deadline)) : event.step);
    const fromTime = isPast ? deadline : event.time;
    const span = {
      lane,
      fromStep,
      toStep: fromStep,
      fromTime,
      toTime: deadline,
      label,
      clause,
      ending: null,
      count: 1,
    };
    spans.push(span);
    open.set(key, span);
  }

  function close(key: string, { step, time }: Event, ending: GuardSpan['ending'] = null): void {
    const span = open.get(key);
    if (!span) return;
    open.delete(key);
    span.ending = ending;
    if (span.toTime !== null && time !== null && span.toTime < time) {
      endAtDeadline(span);
      return;
    }
    span.toStep = Math.max(span.fromStep, step);
    span.toTime = time;
  }

  function endAtDeadline(span: GuardSpan): void {
    const step = span.toTime === null ? clock.lastStep : clock.stepAtTime(span.toTime);
    span.toStep = Math.max(span.fromStep, step);
  }
}
