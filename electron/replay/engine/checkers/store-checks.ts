import type { CompactionResult } from '../../../../shared/model/compaction-result';
import { EngineRows } from '../../../store/engine/engine-rows';
import { GuardRows } from '../../../store/guards/guard-rows';
import { SessionReader } from '../../../store/session-reader';
import type { Store } from '../../../store/store';

/** All that a refusal must leave alone, by the name that a violation gives it. */
export type Snapshot = Record<string, string>;

export function snapshot(store: Store, id: string, helperCalls: number): Snapshot {
  const reader = new SessionReader(store, id);
  const { successor, state } = new EngineRows(store).find(id) ?? {};
  const { lock, cooldown, breaker, restUntil } = new GuardRows(store, id).read();
  const parts = {
    'the log': [reader.session.steps, reader.session.compactionCount],
    'the window': reader.window(),
    "the turn's user message": state?.turnStep,
    "the session's successor": successor,
    'the lock': lock,
    'the cooldown': cooldown,
    'the breaker': breaker,
    'the rest': restUntil,
    'the count of flushes and summarizer calls': helperCalls,
  };
  return Object.fromEntries(Object.entries(parts).map(([name, value]) => [name, JSON.stringify(value)]));
}

export function refusalFault(before: Snapshot, after: Snapshot, { reason }: CompactionResult): string | null {
  // These two are found under the lock, for which a stale one may have been cleared away.
  const heldLock = reason === 'rotated' || reason === 'already-compacted';
  const changed = Object.keys(before).find(
    (part) => before[part] !== after[part] && !(part === 'the lock' && heldLock && after[part] === 'null'),
  );
  return changed ? `A refusal (${reason}) changed ${changed}.` : null;
}

/** `probe` is how an automatic request ended, long after the last fault; null if it did not end. */
export function leftoverFault(
  store: Store,
  id: string,
  now: number,
  probe: CompactionResult | null,
): string | null {
  const { lock, cooldown, restUntil } = new GuardRows(store, id).read();
  if (probe === null) return 'a request did not end';
  if (probe.outcome === 'refused') return `a request was still refused (${probe.reason})`;
  if (lock) return `${lock.holder} still had the lock`;
  return Math.max(cooldown?.until ?? 0, restUntil ?? 0) > now
    ? 'a cooldown or rest was still in force'
    : null;
}
