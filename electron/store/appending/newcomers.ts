import type { Store } from '../store';

/**
 * A log or a session of which the store knows nothing has no earlier rows to look at. It can be given
 * its key ahead, and be written without the lock. The commit asks the same questions again.
 */

export interface NewLog {
  path: string;
  headHash: string;
  /** Any deleted session may then be the parent of one of its own, which only a look at the store can tell. */
  refusesDeleted: boolean;
}

/** What one append adds. */
export interface Newcomers {
  log?: NewLog & { key: number };
  /** Each id's key. */
  sessions: Map<string, number>;
  lastSessionKey: number;
}

export function noNewcomers(): Newcomers {
  return { sessions: new Map(), lastSessionKey: 0 };
}

function nextKey(table: 'sources' | 'sessions'): string {
  return `coalesce((SELECT seq FROM sqlite_sequence WHERE name = '${table}'), 0) + 1`;
}

const KEY_FOR_LOG = `SELECT ${nextKey('sources')}
  WHERE NOT EXISTS (SELECT 1 FROM sources WHERE head_hash = ?)
  AND NOT EXISTS (SELECT 1 FROM source_files WHERE path = ?)
  AND NOT (? AND EXISTS (SELECT 1 FROM deleted_sessions))`;

const KEY_FOR_SESSION = `SELECT ${nextKey('sessions')}
  WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE id = ?)
  AND NOT EXISTS (SELECT 1 FROM sessions WHERE native_id = ?)
  AND NOT EXISTS (SELECT 1 FROM deleted_sessions WHERE native_id = ?)`;

/** The lowest key that is free, or null if the log is not new to the store. */
export function keyForLog(store: Store, { path, headHash, refusesDeleted }: NewLog): number | null {
  return store.value<number>(KEY_FOR_LOG, headHash, path, Number(refusesDeleted)) ?? null;
}

export function keyForSession(store: Store, id: string): number | null {
  return store.value<number>(KEY_FOR_SESSION, id, id, id) ?? null;
}

export function areStillNew(store: Store, { log, sessions }: Newcomers): boolean {
  const isFree = (key: number, lowest: number | null): boolean => lowest !== null && key >= lowest;
  return (
    (!log || isFree(log.key, keyForLog(store, log))) &&
    [...sessions].every(([id, key]) => isFree(key, keyForSession(store, id)))
  );
}
