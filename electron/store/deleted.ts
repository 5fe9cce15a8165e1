import type { Store } from './store';

/** Marks that keep deleted sessions from coming back by themselves. */

/**
 * Call before the session's row is deleted. The id finds its log again when that is moved or compressed.
 * A database is not marked by its path, since its other sessions are still followed. Returns the paths marked.
 */
export function markDeleted(store: Store, sessionKey: number): string[] {
  const { changes } = store
    .statement(
      `INSERT OR REPLACE INTO deleted_sessions SELECT native_id, source FROM sessions s
       WHERE key = ? AND source IS NOT NULL AND NOT EXISTS
         (SELECT 1 FROM sessions WHERE native_id = s.native_id AND key != s.key)`,
    )
    .run(sessionKey);
  const sql = `INSERT OR IGNORE INTO deleted_logs SELECT f.path FROM sessions s
    JOIN sources o ON o.key = s.source JOIN source_files f ON f.source = s.source
    WHERE s.key = ? AND (? = 0 OR o.progress ->> 'layout' != 'extracted') RETURNING path`;
  return store.values(sql, sessionKey, changes);
}

export function isDeletedSession(store: Store, nativeId: string): boolean {
  return store.get('SELECT 1 FROM deleted_sessions WHERE native_id = ?', nativeId) !== undefined;
}

export function isDeletedLog(store: Store, path: string): boolean {
  return store.get('SELECT 1 FROM deleted_logs WHERE path = ?', path) !== undefined;
}

export function deletedSessionIds(store: Store): Set<string> {
  return new Set(store.values<string>('SELECT native_id FROM deleted_sessions'));
}

export function countDeletedFrom(store: Store, source: number): number {
  return store.value('SELECT count(*) FROM deleted_sessions WHERE source = ?', source) as number;
}

export function unmarkSession(store: Store, nativeId: string): void {
  store.run('DELETE FROM deleted_sessions WHERE native_id = ?', nativeId);
}

export function unmarkLog(store: Store, path: string): void {
  store.run('DELETE FROM deleted_logs WHERE path = ?', path);
}
