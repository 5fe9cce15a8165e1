import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { MemscopeError, messageOf } from '../../shared/model/errors';
import { expandHome } from '../support/paths';
import { errorCode, toFailure } from './failures';
import { migrate, refuseIfNewer, schemaVersion } from './migrate';
import { Queries } from './queries';
import { type Database, openSqlite, type Statement } from './sqlite';

export const STORE_FILE = 'memscope.db';
/** Longer than the longest single write, such as deleting a session of a million steps. */
const BUSY_TIMEOUT_MS = 30_000;
/** Most of a store is log bytes, which large pages write much faster. */
const PAGE_BYTES = 16_384;

export function storeFolder(chosen?: string, env: NodeJS.ProcessEnv = process.env): string {
  return resolve(expandHome(chosen || env.MEMSCOPE_STORE || envPaths('memscope', { suffix: '' }).data));
}

export type Write = [sql: string, parameters: unknown[]];

/** Holds writes back until something else needs the database. */
export interface WriteQueue {
  writes: Write[];
  /** Applies the writes, and takes itself off the store. */
  catchUp(): void;
}

/** One connection to a store. Every thread opens its own. */
export class Store extends Queries {
  queue: WriteQueue | null = null;
  private readonly transaction: ReturnType<Database['transaction']>;

  private constructor(
    db: Database,
    readonly folder: string,
  ) {
    super(db);
    this.transaction = db.transaction((work) => (work as () => unknown)());
  }

  /** `waitMs` is how long this connection waits for another's lock. */
  static open(folder: string, file: string = STORE_FILE, waitMs: number = BUSY_TIMEOUT_MS): Store {
    return new Store(connect(folder, file, waitMs), folder);
  }

  /**
   * A store for commands that are given a file. What does not fit in memory goes to a file that SQLite
   * unlinks as it opens it, so not even a kill leaves a copy. It has no folder and no second connection.
   */
  static temporary(): Store {
    const db = openSqlite('');
    db.pragma(`page_size = ${PAGE_BYTES}`);
    db.pragma('foreign_keys = ON');
    migrate(db);
    return new Store(db, '');
  }

  override statement<Row = unknown>(sql: string): Statement<Row> {
    this.queue?.catchUp();
    return super.statement(sql);
  }

  /** A write whose result nobody needs, and which can therefore wait in the queue. */
  run(sql: string, ...parameters: unknown[]): void {
    if (this.queue) this.queue.writes.push([sql, parameters]);
    else this.statement(sql).run(...parameters);
  }

  /** All or nothing, with the write lock taken first. Calls can nest. */
  write<Result>(work: () => Result): Result {
    this.queue?.catchUp();
    return this.transaction.immediate(work) as Result;
  }

  /** Several queries that see one state of the store, whatever others commit meanwhile. */
  read<Result>(work: () => Result): Result {
    this.queue?.catchUp();
    return this.db.inTransaction ? work() : (this.transaction.deferred(work) as Result);
  }

  /** Changes when another connection has committed. */
  dataVersion(): number {
    return this.db.pragma('data_version', { simple: true }) as number;
  }

  /** Commits survive a crash of the process at once; after this they survive one of the machine. */
  syncToDisk(): void {
    this.db.pragma('wal_checkpoint(PASSIVE)');
  }
}

function connect(folder: string, name: string, waitMs: number): Database {
  const file = join(folder, name);
  let db: Database | undefined;
  try {
    createPrivately(folder, file);
    refuseIfReadOnly(file);
    db = openSqlite(file, { timeout: waitMs });
    refuseIfNewer(db);
    if (schemaVersion(db) === 0) db.pragma(`page_size = ${PAGE_BYTES}`);
    switchToWriteAheadLog(db, waitMs);
    db.pragma('synchronous = NORMAL');
    db.pragma('foreign_keys = ON');
    db.pragma(`journal_size_limit = ${64 * 1024 * 1024}`);
    migrate(db);
    return db;
  } catch (cause) {
    db?.close();
    if (cause instanceof MemscopeError) throw cause;
    const { kind, message } = toFailure(cause);
    throw new MemscopeError(kind, `${file}: ${message}`, { cause });
  }
}

/** Logs hold secrets. SQLite gives its side files the permissions of the main one. */
function createPrivately(folder: string, file: string): void {
  // Closing a descriptor of an open database would drop this process's locks on it.
  if (existsSync(file)) return;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    closeSync(openSync(file, 'wx', 0o600));
  } catch (cause) {
    if (existsSync(file)) return;
    if (toFailure(cause).kind === 'disk-full') throw cause;
    throw new MemscopeError(
      'store-read-only',
      `Cannot keep a store in ${folder} (${messageOf(cause)}): choose another folder with --store.`,
      { cause },
    );
  }
}

/** SQLite would open it, and leave read-only side files that stay in the way once the file is put right. */
function refuseIfReadOnly(file: string): void {
  try {
    accessSync(file, constants.R_OK | constants.W_OK);
  } catch (cause) {
    throw Object.assign(new Error(messageOf(cause), { cause }), { code: 'SQLITE_READONLY' });
  }
}

/** Switching the journal ignores the busy timeout, so two processes creating one store must retry. */
function switchToWriteAheadLog(db: Database, waitMs: number): void {
  const deadline = Date.now() + waitMs;
  for (;;) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!errorCode(error).startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}
