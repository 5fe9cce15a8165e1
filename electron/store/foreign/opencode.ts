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

/** An upgrade to version 2 leaves the tables of version 1 beside its own. */
const TABLES = {
  1: {
    session: ['id', 'directory'],
    message: ['id', 'session_id', 'time_created', 'data'],
    part: ['id', 'message_id', 'session_id', 'data'],
  },
  2: {
    session_v2: ['id', 'directory'],
    session_message: ['id', 'session_id', 'type', 'seq', 'time_created', 'data'],
  },
};

export function isOpencodeDatabase(path: string): boolean {
  return Object.values(TABLES).some((tables) => hasTables(path, tables));
}

/**
 * Oldest first, and subagents after all others, so that a parent is known before its children.
 * None where the database lacks that version's tables.
 */
export function readSessions(foreign: ForeignDatabase, version: 1 | 2): SessionRow[] {
  if (foreign.columns(version === 1 ? 'part' : 'session_v2').size === 0) return [];
  const [sessions, messages, place, optional] =
    version === 1
      ? ['session', 'message', 'id', ['parent_id', 'title', 'version']]
      : [
          'session_v2',
          'session_message',
          'seq',
          ['parent_id', 'fork_session_id', 'title', 'version', 'time_created'],
        ];
  const columns = foreign.columns(sessions);
  const order = columns.has('parent_id') ? 'parent_id IS NOT NULL, rowid' : 'rowid';
  const sql = `
    SELECT ${['id', 'directory', ...optional.filter((name) => columns.has(name))].join(', ')},
      (SELECT count(*) || ' ' || ifnull(max(${place}), '') FROM ${messages} WHERE session_id = ${sessions}.id) AS stamp
    FROM ${sessions} ORDER BY ${order}`;
  return foreign.read(() => foreign.all(sql));
}

export function readChanges(
  foreign: ForeignDatabase,
  sessionId: string,
  after: MessageKey,
  prunedAfter: number,
): SessionChanges {
  const later = `SELECT id, ifnull(time_created, 0) AS time, data FROM message
    WHERE session_id = ? AND (ifnull(time_created, 0), id) > (?, ?) ORDER BY time_created, id`;
  const lastKnown = `SELECT id FROM message WHERE session_id = ? AND (ifnull(time_created, 0), id) <= (?, ?)
    ORDER BY time_created DESC, id DESC LIMIT 1`;
  const pruned = `SELECT data ->> '$.callID' AS callID, data ->> '$.state.time.compacted' AS time FROM part
    WHERE session_id = ? AND CASE WHEN instr(data, '"compacted"') AND json_valid(data)
      THEN data ->> '$.state.time.compacted' > ? END`;
  return foreign.read(() => ({
    messages: foreign.all<DataRow & { time: number }>(later, sessionId, ...after).map((row) => ({
      key: [row.time, row.id],
      info: unpack(row),
      parts: foreign
        .all<DataRow>('SELECT id, data FROM part WHERE message_id = ? ORDER BY id', row.id)
        .map(unpack),
    })),
    lastKnownId: foreign.value<string>(lastKnown, sessionId, ...after) ?? null,
    pruned: foreign.all(pruned, sessionId, prunedAfter),
  }));
}

function unpack({ id, data }: DataRow): JsonObject {
  return { ...asObject(parseJson(String(data))), id };
}
