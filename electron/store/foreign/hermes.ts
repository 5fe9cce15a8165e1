import type { JsonObject } from '../../support/json';
import { type ForeignDatabase, hasTables } from './database';

/** Hermes adds columns without raising its version, so each is selected only where it exists. */
const SESSION_COLUMNS = `source model title cwd model_config parent_session_id started_at ended_at
  last_activity_at end_reason compression_failure_cooldown_until compression_failure_error
  compression_ineffective_count compression_fallback_streak compression_recovery_deadline
  transcript_revision input_tokens output_tokens cache_read_tokens cache_write_tokens api_call_count`.split(
  /\s+/,
);
const MESSAGE_COLUMNS = `id role timestamp content api_content tool_calls tool_call_id tool_name active
  compacted _compressed_summary reasoning reasoning_content codex_reasoning_items display_kind
  message_uid`.split(/\s+/);

/** Changes whenever a session's rows are added to, archived, undone or deleted. */
export interface Tally {
  rows: number;
  active: number;
  lastId: number;
}

export const NO_ROWS: Tally = { rows: 0, active: 0, lastId: 0 };

export interface HermesSession {
  id: string;
  row: JsonObject;
  tally: Tally;
  lock: JsonObject | null;
}

export function isHermesDatabase(path: string): boolean {
  return hasTables(path, {
    sessions: ['id', 'source', 'started_at'],
    messages: ['id', 'session_id', 'role', 'content', 'timestamp'],
  });
}

/** Each method reads one short snapshot. */
export class HermesTables {
  private readonly sessionColumns: Set<string>;
  private readonly messageColumns: Set<string>;
  private readonly tallySql: string;

  constructor(private readonly foreign: ForeignDatabase) {
    this.sessionColumns = foreign.columns('sessions');
    this.messageColumns = foreign.columns('messages');
    const active = this.messageColumns.has('active') ? 'total(active IS NOT 0)' : 'count(*)';
    this.tallySql = `count(*) AS rows, ${active} AS active, ifnull(max(id), 0) AS lastId FROM messages`;
  }

  /** Oldest first. */
  sessions(): HermesSession[] {
    const hasLocks = this.foreign.columns('compression_locks').has('session_id');
    const columns = present(SESSION_COLUMNS, this.sessionColumns);
    return this.foreign.read(() => {
      const bySession = (sql: string): Map<unknown, JsonObject> =>
        new Map(select(this.foreign, sql).map(({ session_id, ...rest }) => [session_id, rest]));
      const tallies = bySession(`SELECT session_id, ${this.tallySql} GROUP BY session_id`);
      const locks = hasLocks ? bySession('SELECT * FROM compression_locks') : null;
      const sql = `SELECT id, ${columns} FROM sessions WHERE id IS NOT NULL ORDER BY started_at, id`;
      return select(this.foreign, sql).map((row) => ({
        id: String(row.id),
        row,
        tally: (tallies.get(row.id) as Tally | undefined) ?? NO_ROWS,
        lock: locks?.get(row.id) ?? null,
      }));
    });
  }

  systemPrompt(sessionId: string): unknown {
    const { sessionColumns: has, foreign } = this;
    const isShared = has.has('system_prompt_hash') && foreign.columns('system_prompts').has('prompt');
    const shared = isShared ? '(SELECT prompt FROM system_prompts WHERE hash = system_prompt_hash)' : 'NULL';
    const inline = has.has('system_prompt') ? 'system_prompt' : 'NULL';
    const sql = `SELECT coalesce(${shared}, ${inline}) AS prompt FROM sessions WHERE id = ?`;
    return foreign.read(() => select(this.foreign, sql, sessionId)[0]?.prompt);
  }

  /** The rows after `afterId`, in order, and the tally of all of the session's rows at that moment. */
  messages(sessionId: string, afterId: number): { rows: JsonObject[]; tally: Tally } {
    const columns = present(MESSAGE_COLUMNS, this.messageColumns);
    const sql = `SELECT ${columns} FROM messages WHERE session_id = ? AND id > ? ORDER BY id`;
    return this.foreign.read(() => ({
      rows: select(this.foreign, sql, sessionId, afterId).map(withoutNulls),
      tally: this.foreign.get(`SELECT ${this.tallySql} WHERE session_id = ?`, sessionId) as Tally,
    }));
  }
}

function present(wanted: string[], columns: Set<string>): string {
  return wanted.filter((name) => columns.has(name)).join(', ');
}

/** Any column can hold a BLOB. Text arrives whole, also after a NUL, as long as no SQL function reads it. */
function select(foreign: ForeignDatabase, sql: string, ...parameters: unknown[]): JsonObject[] {
  const rows = foreign.all<JsonObject>(sql, ...parameters);
  for (const row of rows) {
    for (const [name, value] of Object.entries(row)) if (Buffer.isBuffer(value)) row[name] = value.toString();
  }
  return rows;
}

function withoutNulls(row: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
}
