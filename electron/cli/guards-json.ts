import type { GuardState } from '../../shared/model/guards';
import { isoTime } from './format';

export type GuardsJson = ReturnType<typeof guardsJson>;

/** As stored: a lock or a cooldown whose time has passed stays until its agent removes it. */
export function guardsJson({ lock, cooldown, breaker }: GuardState) {
  return {
    lock: lock && {
      holder: lock.holder,
      pid: lock.pid,
      acquiredAt: isoTime(lock.acquiredAt),
      expiresAt: isoTime(lock.expiresAt),
    },
    cooldown: cooldown && { until: isoTime(cooldown.until), reason: cooldown.reason },
    breaker: breaker && {
      tripped: breaker.tripped,
      ineffective: breaker.ineffective,
      fallbacks: breaker.fallbacks,
      probeAt: isoTime(breaker.probeAt),
    },
  };
}

/** Rows of the readable report. A guard that is not there has no value. */
export function guardFacts({ lock, cooldown, breaker }: GuardsJson): [string, string | null][] {
  return [
    ['Lock', lock && `${lock.holder}, on a lease until ${lock.expiresAt}`],
    ['Cooldown', cooldown && `until ${cooldown.until}${cooldown.reason ? `: ${cooldown.reason}` : ''}`],
    [
      'Breaker',
      breaker &&
        `${breaker.tripped ? 'tripped' : 'not tripped'} (in a row: ${breaker.ineffective} ineffective, ${breaker.fallbacks} fallbacks)`,
    ],
  ];
}
