import { MemscopeError } from '../../shared/model/errors';
import type { IncidentInfo } from '../../shared/model/incident';
import type { Session, SessionDetails } from '../../shared/model/session';
import { markDeleted } from './deleted';
import { insertRow } from './insert-row';
import { unfollowPath } from './live';
import { deleteSource } from './source-bytes';
import type { Store } from './store';
import { type Calibration, noCalibration } from './timeline/calibration';
import { dropTwins, IS_SHOWN } from './twins';

/** For a query that is given a session's id. */
export const SESSION_KEY = '(SELECT key FROM sessions WHERE id = ?)';

/** The part of a `Session` that its recorder keeps. */
export type SessionSummary = Omit<Session, 'id' | 'path' | 'complete' | 'revision' | 'excerpt'>;

/** Running figures that only the recorder needs. */
export interface Tally {
  calibration: Calibration;
  lastCall: { step: number; tokens: number } | null;
  /** The first compaction that no call has followed yet. */
  unmeasuredFrom: number | null;
  /** By number: from which step each preamble holds, and its estimated size. */
  preambles?: [step: number, tokens: number][];
}

export interface RecorderState {
  source: number | null;
  summary: SessionSummary;
  tally: Tally;
}

export interface SessionRow {
  key: number;
  source: number | null;
  session: Session;
}

export interface NewSession
  extends Pick<Session, 'id' | 'format' | 'agent' | 'origin'>,
    Partial<SessionDetails> {}

interface Row extends Omit<SessionRow, 'session'>, Pick<Session, 'id' | 'revision' | 'path' | 'parentId'> {
  summary: SessionSummary;
  complete: number;
  incident: IncidentInfo | null;
}

/**
 * A session that has the id as its own comes before one that has it as an alias. Forks share their parent's
 * id as an alias, and are not each other's parents for that.
 */
const PARENT_ID = `CASE WHEN s.parent_id != s.id THEN coalesce(
  (SELECT id FROM sessions WHERE id = s.parent_id),
  (SELECT p.id FROM session_aliases a JOIN sessions p ON p.key = a.session
    WHERE a.alias = s.parent_id AND NOT EXISTS
      (SELECT 1 FROM session_aliases WHERE session = s.key AND alias = s.parent_id) ORDER BY p.key),
  s.parent_id) END`;

const SELECT_SESSIONS = `SELECT s.key, s.id, s.source, s.revision, s.summary, f.path, ${PARENT_ID} AS parentId,
  (SELECT data FROM events WHERE session = s.key AND type = 'incident') AS incident,
  coalesce(f.complete, 1) AS complete FROM sessions s LEFT JOIN sources f ON f.key = s.source`;

/** Returns the session's key, by which other tables refer to it. */
export function createSession(
  store: Store,
  session: NewSession,
  from?: { source: number; nativeId: string; reservedKey?: number },
): number {
  const { id } = session;
  if (from?.reservedKey === undefined && findSession(store, id))
    throw new MemscopeError('conflict', `There already is a session "${id}".`);
  const { source, summary, tally } = blankState(session, from?.source ?? null);
  return insertRow(
    store,
    'INSERT INTO sessions (key, id, native_id, source, parent_id, summary, tally) VALUES (?, ?, ?, ?, ?, ?, ?)',
    from?.reservedKey ?? null,
    id,
    from?.nativeId ?? id,
    source,
    summary.parentId,
    JSON.stringify(summary),
    JSON.stringify(tally),
  );
}

/** Of a session that has just been created. */
export function blankState({ id: _, ...given }: NewSession, source: number | null): RecorderState {
  const summary: SessionSummary = {
    title: null,
    project: null,
    model: null,
    agentVersion: null,
    parentId: null,
    relation: null,
    limitTokens: null,
    triggerTokens: null,
    ...given,
    steps: 0,
    userPrompts: 0,
    assistantResponses: 0,
    toolCalls: 0,
    toolResults: 0,
    peakContextTokens: null,
    compactionCount: 0,
    own: null,
    startedAt: null,
    lastActivityAt: null,
    scale: 1,
    sparkline: [],
  };
  return { source, summary, tally: { calibration: noCalibration(), lastCall: null, unmeasuredFrom: null } };
}

/** The log's own id, with a suffix where another log has given the same. */
export function freeSessionId(store: Store, nativeId: string): string {
  let id = nativeId;
  for (let copy = 2; findSession(store, id); copy++) id = `${nativeId}~${copy}`;
  return id;
}

export function findSession(store: Store, id: string): SessionRow | null {
  return selectRows(store, 'WHERE s.id = ?', id)[0] ?? null;
}

export function requireSession(store: Store, id: string): SessionRow {
  const row = findSession(store, id);
  if (!row) throw new MemscopeError('not-found', `There is no session "${id}" in the store.`);
  return row;
}

/** The latest activity first. */
export function listSessions(store: Store): Session[] {
  return selectSessions(store, `WHERE ${IS_SHOWN} ORDER BY s.key DESC`).sort(
    (a, b) => (b.lastActivityAt ?? 0) - (a.lastActivityAt ?? 0),
  );
}

export function sessionsOfSource(
  store: Store,
  source: number,
): { key: number; id: string; nativeId: string }[] {
  const sql = 'SELECT key, id, native_id AS nativeId FROM sessions WHERE source = ? ORDER BY key';
  return store.all(sql, source);
}

/** The ids of imported sessions whose logs all give `nativeId`. */
export function namesakes(store: Store, nativeId: string): string[] {
  const sql = 'SELECT id FROM sessions WHERE native_id = ? AND source IS NOT NULL ORDER BY key';
  return store.values(sql, nativeId);
}

/** Puts one session in the place of another, under the other's id. */
export function replaceSession(store: Store, id: string, replacementId: string): void {
  store.write(() => {
    const { revision } = requireSession(store, id).session;
    deleteSessionAlone(store, id);
    const sql = 'UPDATE sessions SET id = ?, revision = revision + ? WHERE id = ?';
    store.run(sql, id, revision, replacementId);
  });
}

/** Also deletes our copy of its log, once none of that log's sessions is left. */
export function deleteSessionAlone(store: Store, id: string): void {
  const { key, source } = requireSession(store, id);
  store.run('DELETE FROM sessions WHERE key = ?', key);
  if (source !== null && sessionsOfSource(store, source).length === 0) deleteSource(store, source);
}

export function childSessions(store: Store, id: string): Session[] {
  const names =
    'SELECT @id UNION SELECT alias FROM session_aliases JOIN sessions ON key = session WHERE id = @id';
  return selectSessions(store, `WHERE s.parent_id IN (${names}) AND ${IS_SHOWN} ORDER BY s.key`, {
    id,
  }).filter(({ parentId }) => parentId === id);
}

export function idsOfChildren(store: Store): Set<string> {
  return new Set(
    store.values<string>('SELECT id FROM sessions WHERE parent_id != id AND parent_id IS NOT NULL'),
  );
}

/** The other names of a session, such as that of its recording, apart from those that a stored session has. */
export function formerIds(store: Store, id: string): string[] {
  const sql =
    'SELECT alias FROM session_aliases JOIN sessions ON key = session WHERE id = ? AND alias NOT IN (SELECT id FROM sessions)';
  return store.values(sql, id);
}

export function addSessionAlias(store: Store, key: number, alias: string): void {
  store.run('INSERT OR IGNORE INTO session_aliases VALUES (?, ?)', key, alias.toWellFormed());
}

export function isPartOfParent({ relation }: Pick<Session, 'relation'>): boolean {
  return relation === 'subagent' || relation === 'summarizer';
}

/** Deletes the rows of a session and its subagents, which following will not bring back. */
export function deleteSession(store: Store, id: string): void {
  store.write(() => {
    dropTwins(store, id);
    for (const path of markDeleted(store, requireSession(store, id).key)) unfollowPath(store, path);
    const children = childSessions(store, id);
    deleteSessionAlone(store, id);
    store.run('DELETE FROM pins WHERE project IS NULL AND session_id = ?', id);
    store.run('DELETE FROM given_back WHERE session_id = ?', id);
    for (const child of children)
      if (isPartOfParent(child) && findSession(store, child.id)) deleteSession(store, child.id);
  });
}

export function loadRecorderState(store: Store, key: number): RecorderState {
  const sql = 'SELECT source, summary, tally FROM sessions WHERE key = ?';
  const [state] = store.withJson<RecorderState>(['summary', 'tally'], sql, key);
  if (!state) throw new MemscopeError('not-found', 'The session was deleted.');
  return state;
}

export function saveRecorderState(store: Store, key: number, summary: SessionSummary, tally: Tally): void {
  store.run(
    'UPDATE sessions SET parent_id = ?, summary = ?, tally = ?, revision = revision + 1 WHERE key = ?',
    summary.parentId,
    JSON.stringify(summary),
    JSON.stringify(tally),
    key,
  );
}

function selectSessions(store: Store, clause: string, ...parameters: unknown[]): Session[] {
  return selectRows(store, clause, ...parameters).map(({ session }) => session);
}

function selectRows(store: Store, clause: string, ...parameters: unknown[]): SessionRow[] {
  const rows = store.withJson<Row>(['summary', 'incident'], `${SELECT_SESSIONS} ${clause}`, ...parameters);
  return rows.map(({ key, id, source, revision, summary, path, parentId, complete, incident }) => {
    const session: Session = { id, ...summary, parentId, path, complete: complete === 1, revision };
    if (incident) session.excerpt = { from: incident.from, to: incident.to };
    return { key, source, session };
  });
}
