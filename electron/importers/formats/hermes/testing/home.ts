import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { SessionReader } from '../../../../store/session-reader';
import { openSqlite } from '../../../../store/sqlite';
import { importPath, tempFolder, tempStore } from '../../../../testing/stores';
import { type Row, START } from './fixtures';
import { FIRST_SCHEMA, LATER_COLUMNS } from './schema';

/** A stand-in for a running Hermes: it keeps its database open in WAL mode. Each write takes a second. */
export function hermesHome(schema = FIRST_SCHEMA + LATER_COLUMNS) {
  const home = tempFolder();
  const path = join(home, 'state.db');
  const database = openSqlite(path);
  onTestFinished(() => void database.close());
  database.pragma('journal_mode = WAL');
  database.pragma('synchronous = OFF');
  database.exec(schema);
  const store = tempStore();
  let now = START;

  const insert = (table: string, row: Row) => {
    const values = Object.values(row).map((value) =>
      typeof value === 'object' && value && !Buffer.isBuffer(value) ? JSON.stringify(value) : value,
    );
    database
      .prepare(`REPLACE INTO ${table} (${Object.keys(row)}) VALUES (${values.map(() => '?')})`)
      .run(values);
  };
  const say = (id: string, ...rows: Row[]) => {
    for (const row of rows) insert('messages', { session_id: id, timestamp: ++now, ...row });
  };
  const live = (id: string) =>
    database
      .prepare<[string], Row>('SELECT * FROM messages WHERE session_id = ? AND active ORDER BY id')
      .all(id);
  const withdraw = (rows: Row[]) => {
    for (const { id } of rows)
      database.prepare('UPDATE messages SET active = 0, compacted = 0 WHERE id = ?').run(id);
  };
  const update = (id: string, fields: Row) => {
    const columns = Object.keys(fields).map((name) => `${name} = ?`);
    database.prepare(`UPDATE sessions SET ${columns} WHERE id = ?`).run(...Object.values(fields), id);
  };

  return {
    home,
    path,
    database,
    store,
    insert,
    say,
    live,
    withdraw,
    update,
    now: () => now,
    start(id: string, fields: Row = {}, ...rows: Row[]) {
      insert('sessions', { id, source: 'cli', started_at: ++now, ...fields });
      say(id, ...rows);
    },
    endByCompaction: (id: string) => update(id, { ended_at: ++now, end_reason: 'compression' }),
    /** Later versions keep the copies' times, and mark the tail's originals as they do undone rows. */
    compact(id: string, { head, tail, later = false }, between: Row[], change = (row: Row) => row) {
      const rows = live(id);
      const kept = rows.slice(rows.length - tail);
      const copy = ({ id: _, timestamp, ...row }: Row) => change(later ? { ...row, timestamp } : row);
      database
        .prepare('UPDATE messages SET active = 0, compacted = 1 WHERE session_id = ? AND active')
        .run(id);
      if (later) withdraw(kept);
      say(id, ...rows.slice(0, head).map(copy), ...between, ...kept.map(copy));
    },
    log(id: string | null, text: string, name = 'agent.log') {
      const time = new Date(++now * 1000);
      const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString();
      mkdirSync(join(home, 'logs'), { recursive: true });
      const stamp = local.slice(0, 23).replace('T', ' ').replace('.', ',');
      appendFileSync(join(home, 'logs', name), `${stamp} INFO ${id ? `[${id}] ` : ''}agent.loop: ${text}\n`);
    },
    /** Imports what is new into the same store, as following does. */
    async look(id?: string) {
      const imported = await importPath(path, store);
      const reader = id ? new SessionReader(store, id) : imported.reader;
      return { ...imported, reader, session: reader.session };
    },
  };
}
