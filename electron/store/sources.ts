import type { ImportWarning } from '../../shared/model/session';
import { insertRow } from './insert-row';
import type { Store } from './store';

export interface Source<Progress = unknown> {
  key: number;
  path: string;
  format: string;
  /** Of the importer that derived its sessions. Null where that was not recorded. */
  importerVersion: number | null;
  size: number;
  /** It has been read to its end at least once. */
  complete: boolean;
  progress: Progress;
}

export interface SourceWarning {
  /** Left out for the source's own file. */
  file?: string;
  line: number | null;
  message: string;
  provisional?: boolean;
}

const COLUMNS =
  's.key, s.path, s.format, s.importer_version AS importerVersion, s.size, s.complete, s.progress';
const INSERT_WARNING =
  'INSERT INTO warnings (source, file, line, message, provisional) VALUES (?, ?, ?, ?, ?)';

/** Returns its key. With a key that was reserved, the write can wait in the store's queue. */
export function createSource(
  store: Store,
  { path, format, importerVersion, progress }: Source,
  headHash: string,
  reservedKey: number | null = null,
): number {
  return insertRow(
    store,
    'INSERT INTO sources (key, path, format, importer_version, head_hash, progress) VALUES (?, ?, ?, ?, ?, ?)',
    reservedKey,
    path,
    format,
    importerVersion,
    headHash,
    JSON.stringify(progress),
  );
}

/** What was last read from `path`, and the file's stamp if it was read to its end. */
export function sourceOfFile<Progress>(
  store: Store,
  path: string,
): (Source<Progress> & { stamp: string | null }) | null {
  const sql = `SELECT ${COLUMNS}, f.stamp FROM source_files f JOIN sources s ON s.key = f.source WHERE f.path = ?`;
  return select<Source<Progress> & { stamp: string | null }>(store, sql, path)[0] ?? null;
}

export function findSource<Progress>(store: Store, key: number): Source<Progress> | null {
  return select<Source<Progress>>(store, `SELECT ${COLUMNS} FROM sources s WHERE key = ?`, key)[0] ?? null;
}

export function hasFile(store: Store, path: string): boolean {
  return store.get('SELECT 1 FROM source_files WHERE path = ?', path) !== undefined;
}

export interface StoredFile {
  /** Null where the stamp cannot tell: for a database, or a log whose last reading was interrupted. */
  stamp: string | null;
  /** Its one session, where that and its stamp are all that there is to tell of it. */
  onlySession: string | null;
}

/** The files whose paths begin with one of these, and that have been read to their end. One query for them all. */
export function storedFiles(store: Store, ...prefixes: string[]): Map<string, StoredFile> {
  const query = store.statement<[string, string | null, string | null]>(
    `SELECT f.path, f.stamp,
       iif(o.progress ->> '$.sessions' = 1 AND o.key NOT IN (SELECT source FROM warnings), s.id, NULL)
     FROM source_files f JOIN sources o ON o.key = f.source JOIN sessions s ON s.source = f.source
     WHERE f.path >= @prefix AND f.path < @prefix || x'f8' AND o.complete`,
  );
  const files = new Map<string, StoredFile>();
  for (const prefix of new Set(prefixes)) {
    for (const [path, stamp, onlySession] of query.raw().all({ prefix }))
      files.set(path, { stamp, onlySession });
  }
  return files;
}

export function sourcesWithHead<Progress>(store: Store, headHash: string): Source<Progress>[] {
  return select(store, `SELECT ${COLUMNS} FROM sources s WHERE head_hash = ? ORDER BY key DESC`, headHash);
}

/** The other sources that hold a session with the same native id as one of this source's. */
export function sourcesOfNamesakes(store: Store, source: number): Source[] {
  const sql = `SELECT ${COLUMNS} FROM sources s WHERE key IN (SELECT other.source FROM sessions own
    JOIN sessions other USING (native_id) WHERE own.source = ? AND other.source != own.source)`;
  return select(store, sql, source);
}

/** Null once the source is deleted. */
export function sourceSize(store: Store, source: number): number | null {
  return store.value<number>('SELECT size FROM sources WHERE key = ?', source) ?? null;
}

export function saveSource(store: Store, { key, path, size, complete, progress }: Source): void {
  store.run(
    'UPDATE sources SET path = ?, size = ?, progress = ?, complete = ? WHERE key = ?',
    path,
    size,
    JSON.stringify(progress),
    Number(complete),
    key,
  );
}

/** For a source whose sessions were derived again. */
export function saveDerivedSource(store: Store, { key, format, importerVersion, progress }: Source): void {
  store.run(
    'UPDATE sources SET format = ?, importer_version = ?, progress = ? WHERE key = ?',
    format,
    importerVersion,
    JSON.stringify(progress),
    key,
  );
}

/** Oldest first, the sources of these formats that another version of their importer derived. */
export function sourcesNotAt(store: Store, versions: Record<string, number>): number[] {
  const sql = `SELECT s.key FROM json_each(?) AS v CROSS JOIN sources s INDEXED BY sources_by_version
    ON s.format = v.key AND s.importer_version IS NOT v.value ORDER BY s.key`;
  return store.values(sql, JSON.stringify(versions));
}

export function linkFile(store: Store, path: string, source: number, stamp: string | null): void {
  store.run(
    'INSERT OR REPLACE INTO source_files (path, source, stamp) VALUES (?, ?, ?)',
    path,
    source,
    stamp,
  );
}

/** As it is read back from the store. */
export function shownWarning({ file, line, message }: SourceWarning, path: string): ImportWarning {
  return {
    file: file ?? path,
    line: line === null ? null : Math.trunc(line),
    message: message.toWellFormed(),
  };
}

export function addWarning(store: Store, source: number, warning: SourceWarning): void {
  const { line, message } = shownWarning(warning, '');
  store.run(
    INSERT_WARNING,
    source,
    warning.file ?? null,
    line,
    message,
    Number(warning.provisional ?? false),
  );
}

export function withdrawProvisionalWarnings(store: Store, source: number): void {
  store.run('DELETE FROM warnings WHERE source = ? AND provisional', source);
}

/** With those of another reading. The provisional ones stay: they are about bytes that were not stored. */
export function replaceWarnings(store: Store, source: number, scratch: Store, reading: number): void {
  const sql =
    'SELECT file, line, message, provisional FROM warnings WHERE source = ? AND provisional = ? ORDER BY rowid';
  const rows = [
    ...scratch.statement<unknown[]>(sql).raw().all(reading, 0),
    ...store.statement<unknown[]>(sql).raw().all(source, 1),
  ];
  store.run('DELETE FROM warnings WHERE source = ?', source);
  for (const row of rows) store.run(INSERT_WARNING, source, ...row);
}

export function sourceWarnings(store: Store, source: number): ImportWarning[] {
  const sql = `SELECT coalesce(w.file, s.path) AS file, w.line, w.message FROM warnings w
    JOIN sources s ON s.key = w.source WHERE w.source = ? ORDER BY w.rowid`;
  return store.all(sql, source);
}

function select<Found extends Source>(store: Store, sql: string, value: unknown): Found[] {
  const rows = store.withJson<Found>(['progress'], sql, value);
  return rows.map((row) => ({ ...row, complete: Boolean(row.complete) }));
}
