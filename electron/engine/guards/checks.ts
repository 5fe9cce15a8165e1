import type { Lock } from '../../../shared/model/guards';
import type { EngineSession } from '../../store/engine/engine-rows';
import type { Refusal } from './rules';

export function holdsLease(lock: Lock | null, holder: string, now: number): boolean {
  return lock?.holder === holder && lock.expiresAt > now;
}

/** Refuses work that began on a window which has since been replaced. */
export function checkCurrent(seen: EngineSession, current: EngineSession): Refusal | null {
  if (current.successor !== null) {
    return {
      reason: 'rotated',
      message: `The session has ended, and goes on as ${current.successor}.`,
      retryAt: null,
    };
  }
  if (current.state.generation === seen.state.generation) return null;
  return {
    reason: 'already-compacted',
    message: 'Another compaction changed the window meanwhile.',
    retryAt: null,
  };
}
