import type { CompactionTrigger } from '../../shared/model/compaction';
import { createSession, freeSessionId, type NewSession } from './sessions';
import type { Store } from './store';

/** A summary that the agent has been given, and has not yet put into a request. */
export interface PendingSummary {
  /** Lines of it. An agent wraps a summary in its own words, and can leave parts out. */
  probes: string[];
  trigger: CompactionTrigger | null;
  /** How many steps the session had then. */
  steps: number;
}

export interface RecordingState {
  summary?: PendingSummary;
  /** Subagents that have not reported back, each with the argument of the call that started it. */
  children?: { id: string; task: string }[];
  /** The digest of the current system prompt and tools. */
  preamble?: number;
  lastResponse?: number;
}

export interface Recording {
  key: number;
  /** The id under which the session is shown, whether this recording or its log stands for it. */
  name: string;
  askedAt: number;
  state: RecordingState;
}

export interface Marked {
  recording: Recording;
  step: number;
  block: number;
}

const RECORDING = 'r.session AS key, s.native_id AS name, asked_at AS askedAt, state';
const RECORDINGS = 'recordings r JOIN sessions s ON s.key = r.session';
const MOST_CANDIDATES = 8;

/** `session.id` is what the agent calls it, if it `isNamed`. */
export function createRecording(
  store: Store,
  session: Omit<NewSession, 'origin'>,
  isNamed: boolean,
  time: number,
): Recording {
  const name = session.id;
  const key = createSession(store, { ...session, id: freeSessionId(store, name), origin: 'live' });
  store.run('UPDATE sessions SET native_id = ? WHERE key = ?', name, key);
  store.run(
    "INSERT INTO recordings VALUES (?, ?, ?, ?, ?, '{}')",
    key,
    session.format,
    Number(isNamed),
    time,
    time,
  );
  return { key, name, askedAt: time, state: {} };
}

export function saveRecording(store: Store, { key, askedAt, state }: Recording): void {
  store.run(
    'UPDATE recordings SET asked_at = ?, state = ? WHERE session = ?',
    askedAt,
    JSON.stringify(state),
    key,
  );
}

export function recordingByKey(store: Store, key: number): Recording | null {
  return select(store, 'r.session = ?', key)[0] ?? null;
}

export function recordingNamed(store: Store, name: string): Recording | null {
  return select(store, 's.native_id = ?', name)[0] ?? null;
}

/** The latest few of an agent in one project, latest first. */
export function recentRecordings(store: Store, format: string, project: string | null): Recording[] {
  const order = `ORDER BY asked_at DESC, r.session DESC LIMIT ${MOST_CANDIDATES}`;
  return select(store, `format = ? AND s.summary ->> 'project' IS ? ${order}`, format, project);
}

export function addMark(store: Store, mark: number, key: number, step: number, block = 0): void {
  store.run('INSERT OR REPLACE INTO recorded_marks VALUES (?, ?, ?, ?)', mark, key, step, block);
}

/** Where a mark stands in one recording, or else in those of an agent, latest first. */
export function findMark(store: Store, mark: number, within: { key: number } | { format: string }): Marked[] {
  const [column, value] = 'key' in within ? ['r.session', within.key] : ['format', within.format];
  const sql = `SELECT ${RECORDING}, step, block FROM recorded_marks m CROSS JOIN ${RECORDINGS}
    WHERE mark = ? AND r.session = m.session AND ${column} = ?
    ORDER BY step IS state ->> 'lastResponse' DESC, asked_at DESC, r.session DESC LIMIT ${MOST_CANDIDATES}`;
  const rows = store.withJson<Recording & Omit<Marked, 'recording'>>(['state'], sql, mark, value);
  return rows.map(({ step, block, ...recording }) => ({ recording, step, block }));
}

function select(store: Store, condition: string, ...values: unknown[]): Recording[] {
  return store.withJson(['state'], `SELECT ${RECORDING} FROM ${RECORDINGS} WHERE ${condition}`, ...values);
}
