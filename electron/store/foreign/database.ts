import { copyFileSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MemscopeError, messageOf } from '../../../shared/model/errors';
import { bytesOf } from '../../support/files';
import { temporaryFolder } from '../../support/temporary-folder';
import { errorCode } from '../failures';
import { Queries } from '../queries';
import { type Database, openSqlite } from '../sqlite';

const SQLITE_MAGIC = 'SQLite format 3\0';
const BUSY_TIMEOUT_MS = 2000;
const COPY_ATTEMPTS = 3;

/**
 * Another program's database, which it may be writing to right now. Its bytes never change, and no lock is held
 * between reads. In a folder that cannot be written, a temporary copy is read.
 */
export class ForeignDatabase extends Queries {
  private readonly copyFolder: string | undefined;

  constructor(private readonly path: string) {
    const { database, copyFolder } = explained(path, () => connect(path));
    super(database);
    this.copyFolder = copyFolder;
  }

  /** Runs `queries` on one snapshot. Keep it short: the writer cannot empty its WAL meanwhile. */
  read<Result>(queries: () => Result): Result {
    return explained(this.path, () => this.db.transaction(queries)());
  }

  /** Empty for a table that does not exist. */
  columns(table: string): Set<string> {
    return new Set(this.read(() => this.values<string>('SELECT name FROM pragma_table_info(?)', table)));
  }

  override close(): void {
    super.close();
    if (this.copyFolder) rmSync(this.copyFolder, { recursive: true, force: true });
  }
}

/** In WAL mode, recent commits are in the second. */
export function databaseFiles(path: string): string[] {
  return [path, `${path}-wal`];
}

function isSqliteFile(path: string): boolean {
  return bytesOf(path, 0, SQLITE_MAGIC.length).toString('latin1') === SQLITE_MAGIC;
}

/** Whether this is a database with these columns in these tables. Never throws. */
export function hasTables(path: string, tables: Record<string, string[]>): boolean {
  if (!isSqliteFile(path)) return false;
  let database: ForeignDatabase | undefined;
  try {
    database = new ForeignDatabase(path);
    return Object.entries(tables).every(([table, names]) =>
      names.every((name) => database?.columns(table).has(name)),
    );
  } catch {
    return false;
  } finally {
    database?.close();
  }
}

function connect(path: string): { database: Database; copyFolder?: string } {
  try {
    return { database: openReadOnly(path) };
  } catch (error) {
    // Even a reader of a WAL database needs side files, which SQLite could not make.
    if (!/^SQLITE_(CANTOPEN|READONLY)/.test(errorCode(error))) throw error;
  }
  const copyFolder = temporaryFolder('copy');
  try {
    return { database: openReadOnly(copyDatabase(path, copyFolder)), copyFolder };
  } catch (error) {
    rmSync(copyFolder, { recursive: true, force: true });
    throw error;
  }
}

function openReadOnly(path: string): Database {
  const database = openSqlite(path, { readonly: true, fileMustExist: true, timeout: BUSY_TIMEOUT_MS });
  try {
    database.pragma('trusted_schema = OFF');
    // SQLite touches the file only at the first query.
    database.prepare('SELECT count(*) FROM sqlite_schema').get();
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Recent rows are only in the WAL. A checkpoint during the copy would tear it, so it is then redone. */
function copyDatabase(path: string, folder: string): string {
  const copy = join(folder, 'copy.db');
  for (let attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
    const modified = statSync(path).mtimeMs;
    for (const suffix of ['', '-wal']) {
      rmSync(copy + suffix, { force: true });
      if (existsSync(path + suffix)) copyFileSync(path + suffix, copy + suffix);
    }
    if (statSync(path).mtimeMs === modified) return copy;
  }
  throw new MemscopeError('conflict', `${path} kept changing while it was copied. Try again.`);
}

function explained<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (cause) {
    if (errorCode(cause) === '') throw cause;
    const kind = errorCode(cause).startsWith('SQLITE_BUSY') ? 'conflict' : 'bad-input';
    throw new MemscopeError(kind, `The database ${path} cannot be read: ${messageOf(cause)}.`, { cause });
  }
}
