import {
  PROCEDURES_FOLDER,
  type Procedure,
  type ProcedureIndex,
  type ProcedureVersion,
  TRAJECTORIES_FOLDER,
} from '../../../shared/model/procedures';
import type { StepRange } from '../../../shared/model/window';
import { UNSPACED } from '../../support/text';
import type { Store } from '../store';

type Row = ProcedureVersion & { key: number; filename: string };

const VERSION_COLUMNS =
  'version, description, when_to_use AS whenToUse, content, author, updated_at AS updatedAt';
const SELECT = `SELECT key, filename, ${VERSION_COLUMNS} FROM procedures`;
const KEY_OF_NAME = '(SELECT key FROM procedures WHERE filename = ?)';

export function readProcedure(store: Store, filename: string): Procedure | null {
  const row = store.get<Row>(`${SELECT} WHERE filename = ?`, filename);
  return row ? withOrigins(store, row) : null;
}

/** Latest change first. */
export function listProcedures(store: Store, limit = -1): Procedure[] {
  const rows = store.all<Row>(`${SELECT} ORDER BY updated_at DESC, key DESC LIMIT ?`, limit);
  return rows.map((row) => withOrigins(store, row));
}

export function countProcedures(store: Store): number {
  return store.value<number>('SELECT count(*) FROM procedures') ?? 0;
}

export function readProcedureVersions(store: Store, filename: string): ProcedureVersion[] {
  const sql = `SELECT ${VERSION_COLUMNS} FROM procedure_versions WHERE procedure = ${KEY_OF_NAME} ORDER BY version`;
  return store.all(sql, filename);
}

const COLUMNS_OF_INDEX: Record<ProcedureIndex | 'all', string> = {
  when_to_use: 'when_to_use',
  when_to_use_content: 'when_to_use content',
  all: 'when_to_use content description filename',
};

function spaced(text: string): string {
  return text.replace(UNSPACED, ' $& ');
}

export interface TermQuery {
  /** Any one of them makes a match. They are quoted, so none can be read as query syntax. */
  terms: { text: string; prefix: boolean }[];
  index: ProcedureIndex | 'all';
  limit: number;
}

/** Best first, by BM25, with a word in `when-to-use` counting the most. */
export function matchProcedures(store: Store, { terms, index, limit }: TermQuery): Procedure[] {
  if (terms.length === 0) return [];
  const quoted = terms.map(
    ({ text, prefix }) => `"${spaced(text).replaceAll('"', '""')}"${prefix ? '*' : ''}`,
  );
  const sql = `${SELECT} JOIN (
      SELECT rowid AS hit, bm25(procedure_index, 4, 1, 2, 2) AS score FROM procedure_index
      WHERE procedure_index MATCH ? ORDER BY score, rowid LIMIT ?
    ) ON hit = key ORDER BY score, key`;
  const rows = store.all<Row>(sql, `{${COLUMNS_OF_INDEX[index]}} : (${quoted.join(' OR ')})`, limit);
  return rows.map((row) => withOrigins(store, row));
}

/** Makes this the current version, keeps it in the history and indexes it. Call inside a write. */
export function putProcedureVersion(store: Store, filename: string, next: ProcedureVersion): void {
  const values = [next.version, next.description, next.whenToUse, next.content, next.author, next.updatedAt];
  const sql = `INSERT INTO procedures VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (filename) DO UPDATE SET
      version = excluded.version, description = excluded.description, when_to_use = excluded.when_to_use,
      content = excluded.content, author = excluded.author, updated_at = excluded.updated_at
    RETURNING key`;
  const key = store.value<number>(sql, filename, ...values);
  store.run('INSERT INTO procedure_versions VALUES (?, ?, ?, ?, ?, ?, ?)', key, ...values);
  store.run(
    `INSERT OR REPLACE INTO procedure_index (rowid, when_to_use, content, description, filename)
     VALUES (CAST(? AS INTEGER), ?, ?, ?, ?)`,
    key,
    ...[next.whenToUse, next.content, next.description, filename.replace(/\.json$/, '')].map(spaced),
  );
}

export function addProcedureSource(store: Store, filename: string, jobKey: number, steps: StepRange[]): void {
  const sql = `SELECT steps FROM procedure_sources WHERE procedure = ${KEY_OF_NAME} AND job = ?`;
  const all = [...(store.json<StepRange[]>(sql, filename, jobKey) ?? []), ...steps];
  const distinct = [...new Map(all.map((range) => [`${range.from}-${range.to}`, range])).values()];
  store.run(
    `INSERT OR REPLACE INTO procedure_sources VALUES (${KEY_OF_NAME}, ?, ?)`,
    filename,
    jobKey,
    JSON.stringify(distinct.sort((a, b) => a.from - b.from)),
  );
}

export function deleteProcedure(store: Store, filename: string): void {
  store.write(() => {
    store.run(`DELETE FROM procedure_index WHERE rowid = ${KEY_OF_NAME}`, filename);
    store.run('DELETE FROM procedures WHERE filename = ?', filename);
  });
}

function withOrigins(store: Store, { key, ...row }: Row): Procedure {
  const sql = `SELECT ? || trajectory AS source, session_id AS sessionId, steps
    FROM procedure_sources JOIN learn_jobs ON job = key WHERE procedure = ? ORDER BY job`;
  const origins = store.withJson<Procedure['origins'][number]>(['steps'], sql, TRAJECTORIES_FOLDER, key);
  return { ...row, path: PROCEDURES_FOLDER + row.filename, sources: origins.map((o) => o.source), origins };
}
