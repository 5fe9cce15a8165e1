import { closeSync, existsSync, openSync } from 'node:fs';
import schema from '../migrations/001/20-tree.sql?raw';
import { Queries } from '../queries';
import { openSqlite, type Statement } from '../sqlite';
import type { TreeDatabase } from './rows';
import { WaitingRows } from './waiting-rows';

/** A SQLite file that holds only trees. Writes gather in one transaction until `commit`; `close` drops them. */
export class TreeFile extends Queries implements TreeDatabase {
  private readonly inserts = new Map<string, WaitingRows>();
  /** For each query, the waiting rows that it has to see. */
  private readonly reads = new Map<string, WaitingRows[]>();

  static open(path: string): TreeFile {
    // Logs hold secrets. SQLite gives its side files the permissions of the main one.
    if (path !== ':memory:' && !existsSync(path)) closeSync(openSync(path, 'wx', 0o600));
    const db = openSqlite(path);
    db.pragma('page_size = 16384');
    db.pragma('journal_mode = WAL');
    // A killed process still leaves the file whole, and a run can be made again from its seed.
    db.pragma('synchronous = OFF');
    // The schema refers to sessions, which this file does not have.
    db.pragma('foreign_keys = OFF');
    if (db.pragma('user_version', { simple: true }) === 0) {
      db.exec(`BEGIN; ${schema}; PRAGMA user_version = 1; COMMIT`);
    }
    return new TreeFile(db);
  }

  /** Sees the file as it is at the first read, whatever a writer adds meanwhile. */
  static openToRead(path: string): TreeFile {
    const db = openSqlite(path, { fileMustExist: true });
    db.pragma('query_only = ON');
    db.exec('BEGIN');
    return new TreeFile(db);
  }

  override statement<Row = unknown>(sql: string): Statement<Row> {
    let reads = this.reads.get(sql);
    if (!reads) {
      reads = [...this.inserts.values()].filter(({ table }) => sql.includes(table));
      this.reads.set(sql, reads);
    }
    for (const rows of reads) rows.flush();
    return super.statement(sql);
  }

  run(sql: string, ...parameters: unknown[]): void {
    let rows = this.inserts.get(sql);
    if (!rows) {
      rows = new WaitingRows(this.db, sql);
      this.inserts.set(sql, rows);
      // They do not know of these rows yet.
      this.reads.clear();
    }
    rows.add(parameters);
  }

  write<Result>(change: () => Result): Result {
    if (!this.db.inTransaction) this.db.exec('BEGIN IMMEDIATE');
    return change();
  }

  commit(): void {
    for (const rows of this.inserts.values()) rows.flush();
    if (this.db.inTransaction) this.db.exec('COMMIT');
  }
}
