import type { TreeSettings } from '../../../shared/model/tree';
import { SESSION_KEY } from '../sessions';
import type { TreeDatabase } from './rows';

export interface TreeEntry {
  key: number;
  settings: TreeSettings;
  /** Set once a tree has been reconstructed from an imported store: the session's revision then. */
  sourceRevision: number | null;
}

type TreeRow = Omit<TreeEntry, 'settings'> & { settings: string };

const SELECT_TREE = 'SELECT key, settings, source_revision AS sourceRevision FROM trees';

function toEntry(row: TreeRow | undefined): TreeEntry | null {
  return row ? { ...row, settings: JSON.parse(row.settings) as TreeSettings } : null;
}

export function findTree(db: TreeDatabase, key: number): TreeEntry | null {
  return toEntry(db.statement<TreeRow>(`${SELECT_TREE} WHERE key = ?`).get(key));
}

export function findSessionTree(db: TreeDatabase, sessionId: string): TreeEntry | null {
  return toEntry(db.statement<TreeRow>(`${SELECT_TREE} WHERE session = ${SESSION_KEY}`).get(sessionId));
}

/** Returns the key of a tree that belongs to no session. */
export function createTree(db: TreeDatabase, settings: TreeSettings): number {
  const insert = db.statement('INSERT INTO trees (settings) VALUES (?)');
  return Number(db.write(() => insert.run(JSON.stringify(settings))).lastInsertRowid);
}

/** Returns the key of the session's one tree, made on first use. The settings hold from now on. */
export function ensureSessionTree(db: TreeDatabase, sessionId: string, settings: TreeSettings): number {
  const upsert = db.statement<{ key: number }>(
    `INSERT INTO trees (session, settings) VALUES (${SESSION_KEY}, ?)
     ON CONFLICT (session) DO UPDATE SET settings = excluded.settings RETURNING key`,
  );
  return (db.write(() => upsert.get(sessionId, JSON.stringify(settings))) as { key: number }).key;
}

export function deleteSessionTree(db: TreeDatabase, sessionId: string): void {
  db.write(() => db.statement(`DELETE FROM trees WHERE session = ${SESSION_KEY}`).run(sessionId));
}

export function markReconstructed(db: TreeDatabase, key: number, revision: number): void {
  db.write(() => db.statement('UPDATE trees SET source_revision = ? WHERE key = ?').run(revision, key));
}
