import type { TreeSettings } from '../../../shared/model/tree';
import { SESSION_KEY } from '../sessions';
import type { TreeDatabase } from './rows';

export interface TreeEntry {
  key: number;
  settings: TreeSettings;
  /** Set once a tree has been reconstructed from an imported store: the session's revision then. */
  sourceRevision: number | null;
}

const SELECT_TREE = 'SELECT key, settings, source_revision AS sourceRevision FROM trees';

export function findTree(db: TreeDatabase, key: number): TreeEntry | null {
  return db.withJson<TreeEntry>(['settings'], `${SELECT_TREE} WHERE key = ?`, key)[0] ?? null;
}

export function findSessionTree(db: TreeDatabase, sessionId: string): TreeEntry | null {
  const sql = `${SELECT_TREE} WHERE session = ${SESSION_KEY}`;
  return db.withJson<TreeEntry>(['settings'], sql, sessionId)[0] ?? null;
}

/** Returns the key of a tree that belongs to no session. */
export function createTree(db: TreeDatabase, settings: TreeSettings): number {
  return db.write(() => db.insert('INSERT INTO trees (settings) VALUES (?)', JSON.stringify(settings)));
}

/** Returns the key of the session's one tree, made on first use. The settings hold from now on. */
export function ensureSessionTree(db: TreeDatabase, sessionId: string, settings: TreeSettings): number {
  const sql = `INSERT INTO trees (session, settings) VALUES (${SESSION_KEY}, ?)
    ON CONFLICT (session) DO UPDATE SET settings = excluded.settings RETURNING key`;
  return db.write(() => db.value(sql, sessionId, JSON.stringify(settings)) as number);
}

export function deleteSessionTree(db: TreeDatabase, sessionId: string): void {
  db.write(() => db.statement(`DELETE FROM trees WHERE session = ${SESSION_KEY}`).run(sessionId));
}

export function markReconstructed(db: TreeDatabase, key: number, revision: number): void {
  db.write(() => db.statement('UPDATE trees SET source_revision = ? WHERE key = ?').run(revision, key));
}
