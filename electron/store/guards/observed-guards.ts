import type { Breaker, Cooldown, GuardEvent, GuardState, Lock } from '../../../shared/model/guards';
import type { Store } from '../store';
import { breakerCause } from './breaker-cause';
import { GuardRows } from './guard-rows';

/** A key that is left out is a guard that was not looked at; null is one that is not there. */
export type ObservedGuards = Partial<Pick<GuardState, 'lock' | 'cooldown' | 'breaker'>>;

export interface GuardChange {
  event: GuardEvent;
  time: number | null;
}

/**
 * For an agent that stores only the present state of its guards: saves that state, and returns the
 * events that must have happened since the last look. `now` is the time of this look.
 */
export function saveObservedGuards(
  store: Store,
  sessionKey: number,
  { lock, cooldown, breaker }: ObservedGuards,
  now: number | null,
): GuardChange[] {
  const id = store.value<string>('SELECT id FROM sessions WHERE key = ?', sessionKey);
  const rows = new GuardRows(store, id as string);
  const before = rows.read();
  const after: GuardState = {
    ...before,
    ...(lock !== undefined && { lock }),
    ...(cooldown !== undefined && { cooldown }),
    ...(breaker !== undefined && { breaker }),
  };
  rows.replace(after);
  const others = [
    ...cooldownEvents(before.cooldown, after.cooldown),
    ...breakerEvents(before.breaker, after.breaker),
  ];
  return [...lockChanges(before.lock, after.lock, now), ...others.map((event) => ({ event, time: now }))];
}

function lockChanges(before: Lock | null, after: Lock | null, now: number | null): GuardChange[] {
  if (before && after?.holder === before.holder && after.acquiredAt === before.acquiredAt) {
    const { holder, expiresAt } = after;
    return expiresAt === before.expiresAt
      ? []
      : [{ event: { type: 'lock-renewed', holder, expiresAt }, time: now }];
  }
  const changes: GuardChange[] = [];
  if (before) {
    const { holder } = before;
    const event: GuardEvent =
      after && before.expiresAt <= after.acquiredAt
        ? { type: 'lock-reclaimed', holder, reason: 'expired' }
        : { type: 'lock-released', holder, outcome: null };
    changes.push({ event, time: after?.acquiredAt ?? now });
  }
  if (after) {
    const { holder, pid, expiresAt, acquiredAt } = after;
    changes.push({
      event: { type: 'lock-acquired', holder, pid, expiresAt, trigger: null },
      time: acquiredAt,
    });
  }
  return changes;
}

function cooldownEvents(before: Cooldown | null, after: Cooldown | null): GuardEvent[] {
  if (!after) return before ? [{ type: 'cooldown-cleared', by: null }] : [];
  if (after.until === before?.until) return [];
  return [{ type: 'cooldown-started', until: after.until, reason: null, message: after.reason }];
}

function breakerEvents(before: Breaker | null, after: Breaker | null): GuardEvent[] {
  if (!after?.tripped) return before?.tripped ? [{ type: 'breaker-reset', by: null }] : [];
  if (before?.tripped && before.probeAt === after.probeAt) return [];
  return [{ type: 'breaker-tripped', reason: breakerCause(after), probeAt: after.probeAt }];
}
