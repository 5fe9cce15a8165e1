import { createHash } from 'node:crypto';
import { IS_OF_HOLD } from '../guards/guard-events';
import type { Store } from '../store';

/** Moves a session's rows from a scratch store into the real one. */

/** What an importer writes, each with the columns that order a session's rows. */
const IMPORTED: Record<string, string> = {
  steps: 'step',
  epochs: 'first_step',
  preambles: 'number',
  compactions: 'step',
  events: 'id',
  timeline_pages: 'level, page',
  id_pages: 'page',
  session_aliases: 'alias',
  guard_locks: 'session',
  guard_cooldowns: 'session',
  guard_breakers: 'session',
  guard_rests: 'session',
};
/** Made from the steps, and made again by whoever next needs them. */
const CACHES = ['analyses', 'search_chunks', 'search_tools', 'trees', 'usage_sessions'];

export function digestOfRows(store: Store, session: number): string {
  const hash = createHash('sha256');
  for (const table of Object.keys(IMPORTED)) {
    hash.update(table);
    for (const row of rowsOf(store, table, session))
      for (const value of row) hash.update(value instanceof Buffer ? value : String(value)).update('\0');
  }
  return hash.digest('hex');
}

export function copyRows(scratch: Store, from: number, store: Store, to: number): void {
  for (const table of Object.keys(IMPORTED)) {
    const columns = columnsOf(store, table);
    const insert = store.statement(
      `INSERT INTO ${table} (session, ${columns}) VALUES (?, ${columns.map(() => '?')})`,
    );
    for (const row of rowsOf(scratch, table, from)) insert.run(to, ...row);
  }
}

/** Any other table of a session may hold a person's work, so it is kept without having to be listed. */
export function handOverOtherRows(store: Store, from: number, to: number): void {
  const references = store.all<{
    name: string;
    column: string;
  }>(`SELECT t.name, f."from" AS "column" FROM sqlite_schema t, pragma_foreign_key_list(t.name) f
     WHERE t.type = 'table' AND f."table" = 'sessions'`);
  for (const { name, column } of references) {
    if (!(name in IMPORTED) && !CACHES.includes(name))
      store.run(`UPDATE ${name} SET ${column} = ? WHERE ${column} = ?`, to, from);
  }
  // A held review writes into two of the importer's tables.
  const ofHold = `session = @from AND ${IS_OF_HOLD}`;
  const holders = `SELECT data ->> 'holder' FROM events WHERE ${ofHold}`;
  const lock = `UPDATE OR REPLACE guard_locks SET session = @to WHERE session = @from AND holder IN (${holders})`;
  store.run(lock, { from, to });
  store.run(`UPDATE events SET session = @to WHERE ${ofHold}`, { from, to });
}

function rowsOf(store: Store, table: string, session: number): Iterable<unknown[]> {
  return store
    .statement<unknown[]>(
      `SELECT ${columnsOf(store, table)} FROM ${table} WHERE session = ? ORDER BY ${IMPORTED[table]}`,
    )
    .raw()
    .iterate(session);
}

/** An event's id is the store's own. */
function columnsOf(store: Store, table: string): string[] {
  return store.values(`SELECT name FROM pragma_table_info(?) WHERE name NOT IN ('session', 'id')`, table);
}
