import { IS_OF_HOLD } from './guards/guard-events';
import type { Store } from './store';

/**
 * A session that is known from both its log and the proxy has two rows with one `native_id`, each written
 * as if the other were not there. One is shown under that id, and the other is hidden.
 */

export interface Twin {
  key: number;
  id: string;
  name: string;
  isHidden: boolean;
  /** When a recording's latest turn was asked for. Null for a log. */
  askedAt: number | null;
}

/** For a query of sessions `s`. */
export const IS_SHOWN = 's.key NOT IN (SELECT session FROM hidden_sessions)';

/** An agent can date a response when it begins, and the proxy dates it when it ends. */
export const TIME_SLACK_MS = 5 * 60_000;
/** The unnamed recording `u` and the session `s`. */
const OVERLAPS = `NOT u.is_named AND u.asked_at >= s.summary ->> 'startedAt' - ${TIME_SLACK_MS}
  AND u.started_at <= s.summary ->> 'lastActivityAt' + ${TIME_SLACK_MS}`;

const SELECT = `SELECT s.key, s.id, native_id AS name, NOT ${IS_SHOWN} AS isHidden, asked_at AS askedAt
  FROM sessions s LEFT JOIN recordings r ON r.session = s.key`;

export function hasRecordings(store: Store): boolean {
  return store.get('SELECT 1 FROM recordings') !== undefined;
}

function twinById(store: Store, id: string): Twin | null {
  return select(store, 's.id = ?', id)[0] ?? null;
}

/** The first log of that name, and the recordings of it in the order of their latest turns. */
export function twinsNamed(store: Store, name: string): { log: Twin | undefined; recordings: Twin[] } {
  return {
    log: select(store, 'native_id = ? AND source NOT NULL ORDER BY s.key LIMIT 1', name)[0],
    recordings: select(store, 'native_id = ? AND asked_at NOT NULL ORDER BY asked_at', name),
  };
}

/** The ids of the recordings for which a log stands. */
export function hiddenRecordings(store: Store, logKey: number): string[] {
  const sql = `SELECT o.id FROM sessions s JOIN sessions o USING (native_id) JOIN recordings r ON r.session = o.key
    JOIN hidden_sessions h ON h.session = o.key WHERE s.key = ? AND s.source NOT NULL`;
  return store.values(sql, logKey);
}

/** Of these logs, those that have a recording by their name, or that were written while an unnamed one was made. */
export function logsWithCandidates(store: Store, ids: string[]): Twin[] {
  const hasNamesake =
    'EXISTS (SELECT 1 FROM sessions o JOIN recordings ON session = o.key WHERE o.native_id = s.native_id)';
  const hasUnnamed = `EXISTS (SELECT 1 FROM recordings u WHERE ${OVERLAPS})`;
  return select(
    store,
    `s.id IN (SELECT value FROM json_each(?)) AND (${hasNamesake} OR ${hasUnnamed})`,
    JSON.stringify(ids),
  );
}

export function unnamedRecordingsDuring(store: Store, { key }: Twin): Twin[] {
  return select(
    store,
    `s.key IN (SELECT u.session FROM sessions s, recordings u WHERE s.key = ? AND ${OVERLAPS})`,
    key,
  );
}

/** None, if the recording has a name. */
export function logsDuring(store: Store, { key }: Twin): Twin[] {
  const during = `SELECT s.key FROM recordings u CROSS JOIN sessions s WHERE u.session = ? AND source NOT NULL AND ${OVERLAPS}`;
  return select(store, `s.key IN (${during}) ORDER BY s.key`, key);
}

/** What named the recording by the id that we made up now names the session. */
export function nameRecording(store: Store, { key, name: madeUp }: Twin, name: string): void {
  store.run('UPDATE recordings SET is_named = 1 WHERE session = ?', key);
  store.run('UPDATE sessions SET native_id = ? WHERE key = ?', name, key);
  const quoted = [JSON.stringify(madeUp), JSON.stringify(name)];
  store.run('UPDATE recordings SET state = replace(state, ?, ?) WHERE instr(state, ?)', ...quoted, quoted[0]);
}

/** A review names steps by their numbers, so its session must not change under it. */
export function isUnderReview(store: Store, { key }: Twin, now: number): boolean {
  const sql = 'SELECT 1 FROM guard_locks WHERE session = ? AND expires_at > ?';
  return store.get(sql, key, now) !== undefined;
}

/** `stepAt` gives the step of `shown` at a time. */
export function showOnly(store: Store, shown: Twin, others: Twin[], stepAt: (time: number) => number): void {
  for (const other of others.filter(({ isHidden }) => !isHidden)) {
    rename(store, other, `${shown.name}~${other.askedAt === null ? 'log' : 'proxy'}-${other.key}`);
    store.run('INSERT INTO hidden_sessions VALUES (?)', other.key);
    // Its calls would count twice.
    store.run('DELETE FROM usage_sessions WHERE session = ?', other.key);
    moveGuardEvents(store, other, shown, stepAt);
  }
  store.run('DELETE FROM hidden_sessions WHERE session = ?', shown.key);
  if (!twinById(store, shown.name)) rename(store, shown, shown.name);
  // Whatever was derived under this id is stale.
  const revision = '(SELECT max(revision) + 1 FROM sessions WHERE native_id = @name)';
  const sql = `UPDATE sessions SET revision = ${revision} WHERE key = @key`;
  store.run(sql, { key: shown.key, name: shown.name });
}

/** Before a session is deleted: drops the recordings of a log, and leaves the log under that id. */
export function dropTwins(store: Store, id: string): void {
  const own = twinById(store, id);
  if (!own) return;
  const { log, recordings } = twinsNamed(store, own.name);
  if (!log || ![log, ...recordings].some(({ key }) => key === own.key)) return;
  for (const { key } of recordings) store.run('DELETE FROM sessions WHERE key = ?', key);
  store.run('UPDATE sessions SET id = ? WHERE key = ?', id, log.key);
}

/** A review stays with the steps that it was about. */
function rename(store: Store, { key }: Twin, id: string): void {
  store.run('UPDATE sessions SET id = ? WHERE key = ?', id, key);
  store.run(`UPDATE reviews SET review = json_set(review, '$.sessionId', ?) WHERE session = ?`, id, key);
}

function moveGuardEvents(store: Store, from: Twin, to: Twin, stepAt: (time: number) => number): void {
  const sql = `SELECT id, time FROM events
    WHERE session = ? AND ${IS_OF_HOLD} AND time NOT NULL AND type != 'compaction-failed'`;
  const events = store.all<{ id: number; time: number }>(sql, from.key);
  for (const { id, time } of events)
    store.run('UPDATE events SET session = ?, step = ? WHERE id = ?', to.key, stepAt(time), id);
}

function select(store: Store, condition: string, ...values: unknown[]): Twin[] {
  const rows = store.all<Twin>(`${SELECT} WHERE ${condition}`, ...values);
  return rows.map((row) => ({ ...row, isHidden: Boolean(row.isHidden) }));
}
