import { asObject, type JsonObject, parseJson } from '../../support/json';
import { type ForeignDatabase, hasTables } from './database';

export interface SessionRow extends JsonObject {
  id: string;
  /** Changes when a message is added or removed. */
  stamp: string;
}

/** A message's place in its session's order. */
export type MessageKey = [time: number, id: string];

export interface MessageRows {
  key: MessageKey;
  info: JsonObject;
  parts: JsonObject[];
}

export interface SessionChanges {
  /** The last message at or before the one asked from. Another one, if a revert removed that. */
  lastKnownId: string | null;
  messages: MessageRows[];
  pruned: { callID: string; time: number }[];
}

interface DataRow {
  id: string;
  data: unknown;
}

export function isOpencodeDatabase(path: string): boolean {
  return hasTables(path, {
    session: ['id', 'directory'],
    message: ['id', 'session_id', 'time_created', 'data'],
    part: ['id', 'message_id', 'session_id', 'data'],
  });
}

/** Oldest first, and subagents after all others, so that a parent is known before its children. */
export function readSessions(foreign: ForeignDatabase): SessionRow[] {
  const columns = foreign.columns('session');
  const optional = ['parent_id', 'title', 'version'].filter((name) => columns.has(name));
  const order = columns.has('parent_id') ? 'parent_id IS NOT NULL, rowid' : 'rowid';
  const sql = `
    SELECT ${['id', 'directory', ...optional].join(', ')},
      (SELECT count(*) || ' ' || ifnull(max(id), '') FROM message WHERE session_id = session.id) AS stamp
    FROM session ORDER BY ${order}`;
  return foreign.read((database) => database.prepare<[], SessionRow>(sql).all());
}

export function readChanges(
  foreign: ForeignDatabase,
  sessionId: string,
  after: MessageKey,
  prunedAfter: number,
): SessionChanges {
  return foreign.read((database) => {
    const parts = database.prepare<[string], DataRow>(
      'SELECT id, data FROM part WHERE message_id = ? ORDER BY id',
    );
    const messages = database
      .prepare<unknown[], DataRow & { time: number }>(
        `SELECT id, ifnull(time_created, 0) AS time, data FROM message
         WHERE session_id = ? AND (ifnull(time_created, 0), id) > (?, ?) ORDER BY time_created, id`,
      )
      .all(sessionId, ...after)
      .map(
        (row): MessageRows => ({
          key: [row.time, row.id],
          info: unpack(row),
          parts: parts.all(row.id).map(unpack),
        }),
      );
    const lastKnownId = database
      .prepare<unknown[], string>(
        `SELECT id FROM message WHERE session_id = ? AND (ifnull(time_created, 0), id) <= (?, ?)
         ORDER BY time_created DESC, id DESC LIMIT 1`,
      )
      .pluck()
      .get(sessionId, ...after);
    const pruned = database
      .prepare<unknown[], { callID: string; time: number }>(
        `SELECT data ->> '$.callID' AS callID, data ->> '$.state.time.compacted' AS time FROM part
         WHERE session_id = ? AND CASE WHEN instr(data, '"compacted"') AND json_valid(data)
           THEN data ->> '$.state.time.compacted' > ? END`,
      )
      .all(sessionId, prunedAfter);
    return { lastKnownId: lastKnownId ?? null, messages, pruned };
  });
}

function unpack({ id, data }: DataRow): JsonObject {
  return { ...asObject(parseJson(String(data))), id };
}
