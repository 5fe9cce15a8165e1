import { dirname } from 'node:path';
import { databaseFiles, ForeignDatabase } from '../../../store/foreign/database';
import {
  type HermesSession,
  HermesTables,
  isHermesDatabase,
  NO_ROWS,
  type Tally,
} from '../../../store/foreign/hermes';
import type { JsonObject } from '../../../support/json';
import { systemProcesses } from '../../../support/processes';
import { isNew } from '../../digests';
import type { Extractor } from '../../importer';
import { type Change, changesAfter, changesOf, isActive, lastIdOf, timeOfChange } from './generations';
import { guardsOf } from './guards';
import { filesBeside, newLogLines, notesIn } from './home';
import { byPreference, ENDED_BY_COMPACTION, type Kin, kinOf, relationOf } from './lineage';
import { type LogEntry, logEntries, pausedUntil } from './log-lines';
import { type Revision, revisedRows } from './revisions';
import { usageTotalOf } from './sessions';

/** The log and the database time one cooldown a moment apart. */
const SAME_COOLDOWN_MS = 2000;

/** What earlier looks saw of a session. */
interface Seen {
  /** As of the last look that was read to its end. */
  tally: Tally;
  /** These two are for an import that stops half-way through a look. */
  lastId: number;
  loggedUntil?: number;
  revision?: Revision | undefined;
  digests: Record<string, string>;
}

export const hermesDatabase: Extractor = {
  claims: isHermesDatabase,
  signs: (path) => [...databaseFiles(path), ...filesBeside(dirname(path))],
  sessionsOf: ({ sessionId, childId }) => [sessionId, childId],
  *changes(path, cursor) {
    const foreign = new ForeignDatabase(path);
    try {
      yield* new Look(new HermesTables(foreign), dirname(path), cursor).records();
    } finally {
      foreign.close();
    }
  },
};

/** One look at a home, which yields what has changed since the last. */
class Look {
  private readonly sessions: HermesSession[];
  private readonly kin: Map<string, Kin>;
  private readonly processes = systemProcesses();

  constructor(
    private readonly tables: HermesTables,
    private readonly home: string,
    private readonly cursor: JsonObject,
  ) {
    this.sessions = tables.sessions();
    this.kin = new Map(this.sessions.map(({ id, row }) => [id, kinOf(id, row)]));
  }

  *records(): Generator<JsonObject> {
    const logCursor = { ...(this.cursor.logs as JsonObject) };
    const logs = logEntries(newLogLines(this.home, logCursor), logCursor);
    const shown = this.sessions.filter((session) => this.isWorthShowing(session));
    for (const session of shown) yield* this.sessionRecords(session, logs.get(session.id) ?? []);
    this.cursor.logs = logCursor;
    for (const id of logs.keys()) delete (this.cursor[`session:${id}`] as Seen | undefined)?.loggedUntil;
    yield* this.continuations(shown);
    const latest = shown.at(-1);
    if (!latest) return;
    for (const { notes, modifiedAt } of notesIn(this.home)) {
      const seen = this.seen(`notes:${notes.target}`);
      if (isNew(seen.digests, 'notes', notes))
        yield { type: 'notes', sessionId: latest.id, notes, modifiedAt };
    }
  }

  /** Hermes opens a session at every start, and many stay empty. */
  private isWorthShowing({ id, row, tally, lock }: HermesSession): boolean {
    if (tally.rows > 0 || `session:${id}` in this.cursor || row.end_reason === ENDED_BY_COMPACTION)
      return true;
    const { cooldown, breaker } = guardsOf(row, null, null);
    return Boolean(lock || cooldown || breaker?.tripped) || this.relation(id) === 'continuation';
  }

  private *sessionRecords(session: HermesSession, logged: LogEntry[]): Generator<JsonObject> {
    const { id: sessionId, row } = session;
    const seen = this.seen(`session:${sessionId}`);
    const { title, model, cwd, parent_session_id, started_at, ended_at, end_reason } = row;
    const details = { title, model, cwd, parent_session_id, started_at };
    const relation = this.relation(sessionId);
    if (isNew(seen.digests, 'details', [details, relation, session.tally.rows > 0])) {
      const system_prompt = seen.tally.rows === 0 ? this.tables.systemPrompt(sessionId) : undefined;
      yield { type: 'hermes-session', sessionId, row: { ...details, system_prompt }, relation };
    }
    const guards = guardsOf(row, session.lock, this.processes.self.host);
    const until = guards.cooldown?.until ?? 0;
    const failure = logged.find((entry) => Math.abs((pausedUntil(entry) ?? -1e9) - until) < SAME_COOLDOWN_MS);
    if (failure) failure.told = true;

    const revised = revisedRows(session, seen.revision, (id) => this.tables.messages(sessionId, id).rows);
    for (const change of revised.changes) yield { ...change, sessionId };
    seen.revision = revised.revision;

    const { changes, tally } = this.rowChanges(session, seen);
    const unread = logged.filter(({ time }) => time > (seen.loggedUntil ?? 0));
    for (const change of inOrder(changes, unread)) {
      if (change.type === 'logged') seen.loggedUntil = change.entry.time;
      else seen.lastId = Math.max(seen.lastId, lastIdOf(change));
      yield { ...change, sessionId };
    }
    seen.tally = tally;
    const total = usageTotalOf(row);
    if (total && isNew(seen.digests, 'usage', total)) yield { type: 'usage', sessionId, total };
    if (isNew(seen.digests, 'end', end_reason))
      yield { type: 'ended', sessionId, row: { ended_at, end_reason } };

    const { lock } = guards;
    // That a holder has gone changes no row, and yet changes the findings.
    const isStale = lock && (lock.expiresAt <= Date.now() || this.processes.liveness(lock) === 'dead');
    const isFirstLook = !('guards' in seen.digests);
    if (!isNew(seen.digests, 'guards', [guards, isStale])) return;
    const lastWrite = changes.map(timeOfChange).findLast((time) => time !== null) ?? null;
    const seenAt = failure?.time ?? (isFirstLook ? lastWrite : Date.now());
    yield { type: 'guards', sessionId, seenAt, guards };
  }

  private rowChanges({ id, tally: now }: HermesSession, seen: Seen): { changes: Change[]; tally: Tally } {
    const before = seen.tally;
    if (now.rows === before.rows && now.active === before.active && now.lastId === before.lastId)
      return { changes: [], tally: before };
    const added = this.tables.messages(id, before.lastId);
    const { rows, active } = added.tally;
    const count = added.rows.length;
    if (rows === before.rows + count && active === before.active + count && added.rows.every(isActive)) {
      const appended = added.rows.map((row): Change => ({ type: 'message', row }));
      return { changes: changesAfter(appended, seen.lastId), tally: added.tally };
    }
    const all = before.rows === 0 ? added : this.tables.messages(id, 0);
    const wereDeleted = rows - count < before.rows && (active !== before.active + count || count === rows);
    const changes: Change[] = wereDeleted
      ? [{ type: 'replaced', rows: all.rows.filter(isActive) }]
      : changesOf(all.rows);
    return { changes: changesAfter(changes, seen.lastId), tally: all.tally };
  }

  private *continuations(shown: HermesSession[]): Generator<JsonObject> {
    const children = shown
      .map(({ id }) => this.kin.get(id) as Kin)
      .filter(({ id, parentId }) => this.relation(id) === 'continuation' && this.kin.has(parentId ?? ''));
    for (const { id: childId, parentId, startedAt } of children.sort(byPreference)) {
      const seen = this.seen(`session:${childId}`);
      if (isNew(seen.digests, 'continues', seen.tally.rows > 0))
        yield { type: 'continued', sessionId: parentId, childId, startedAt };
    }
  }

  private relation(id: string): ReturnType<typeof relationOf> {
    const child = this.kin.get(id) as Kin;
    return relationOf(child, this.kin.get(child.parentId ?? ''));
  }

  private seen(key: string): Seen {
    this.cursor[key] ??= { tally: NO_ROWS, lastId: 0, digests: {} };
    return this.cursor[key] as Seen;
  }
}

/** Puts each line of the log before the first row that was written after it. */
function* inOrder(
  changes: Change[],
  logged: LogEntry[],
): Generator<Change | { type: 'logged'; entry: LogEntry }> {
  let next = 0;
  for (const change of [...changes, null]) {
    const time = change ? (timeOfChange(change) ?? 0) : Number.POSITIVE_INFINITY;
    for (; (logged[next]?.time ?? Number.NaN) <= time; next++)
      yield { type: 'logged', entry: logged[next] as LogEntry };
    if (change) yield change;
  }
}
