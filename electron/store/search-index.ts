import type { IndexState } from '../../shared/model/search';
import type { StepRange } from '../../shared/model/window';
import { append } from '../support/lists';
import type { Store } from './store';
import { IS_SHOWN } from './twins';

/** A run of steps that the index knows as one document. */
export interface Chunk extends StepRange {
  key: number;
}

export interface NewChunk extends StepRange {
  /** Words of ASCII letters and digits, with spaces between. */
  grams: string;
  tools: Iterable<string>;
  open: boolean;
}

const CHUNK = 'key, from_step AS "from", to_step AS "to"';

const COVERAGE = `SELECT s.key, s.id, coalesce(f.complete, 1) AS complete,
  coalesce((SELECT max(step) + 1 FROM steps WHERE session = s.key), 0) AS steps,
  coalesce((SELECT max(to_step) + 1 FROM search_chunks WHERE session = s.key), 0) AS covered,
  (SELECT total(to_step - from_step + 1) FROM search_chunks WHERE session = s.key AND stale) AS stale
  FROM sessions s LEFT JOIN sources f ON f.key = s.source WHERE ${IS_SHOWN}`;

/** A session whose import has not ended is left out here, so that indexing never competes with it. */
export function indexState(store: Store): IndexState {
  return store.get(
    `SELECT total(steps) AS steps, total(steps - covered + stale) AS pendingSteps FROM (${COVERAGE}) WHERE complete`,
  ) as IndexState;
}

/** The smallest amount of work first, so that one huge session holds up no other. */
export function sessionsToIndex(store: Store): string[] {
  return store.values(
    `SELECT id FROM (${COVERAGE}) WHERE complete AND steps - covered + stale > 0 ORDER BY steps - covered`,
  );
}

export function staleChunk(store: Store, session: number): Chunk | undefined {
  const sql = `SELECT ${CHUNK} FROM search_chunks INDEXED BY search_chunks_stale WHERE session = ? AND stale`;
  return store.get(sql, session);
}

export function lastChunk(store: Store, session: number): (Chunk & { open: number }) | undefined {
  const sql = `SELECT ${CHUNK}, open FROM search_chunks WHERE session = ? ORDER BY to_step DESC LIMIT 1`;
  return store.get(sql, session);
}

export function deleteChunk(store: Store, key: number): void {
  store.run('DELETE FROM search_chunks WHERE key = ?', key);
}

export function addChunk(store: Store, session: number, { from, to, grams, tools, open }: NewChunk): void {
  const sql = 'INSERT INTO search_chunks (session, from_step, to_step, open) VALUES (?, ?, ?, ?)';
  const key = store.insert(sql, session, from, to, Number(open));
  store.run('INSERT INTO search_index (rowid, grams) VALUES (?, ?)', BigInt(key), grams);
  for (const tool of tools) store.run('INSERT OR IGNORE INTO search_tools VALUES (?, ?)', session, tool);
}

export function indexedTools(store: Store): string[] {
  return store.values('SELECT DISTINCT tool FROM search_tools ORDER BY tool COLLATE NOCASE');
}

/**
 * By session id and in order, the steps that a search has to read: the chunks that hold every gram of one of
 * the `spellings`, and whatever the index does not know yet. A spelling with no grams rules nothing out.
 */
export function candidateSteps(store: Store, spellings: string[][], id?: string): Map<string, StepRange[]> {
  const wanted = `(SELECT * FROM (${COVERAGE}) ${id === undefined ? '' : 'WHERE id = @id'})`;
  const ofChunks = `SELECT id, from_step, to_step FROM search_chunks c JOIN sessions s ON s.key = c.session
    WHERE ${id === undefined ? '' : 'id = @id AND'}`;
  const sql = spellings.every((grams) => grams.length > 0)
    ? `SELECT id, covered AS "from", steps - 1 AS "to" FROM ${wanted} WHERE steps > covered
       UNION ALL ${ofChunks} stale
       UNION ALL ${ofChunks} NOT stale AND c.key IN (SELECT rowid FROM search_index WHERE search_index MATCH @match)
       ORDER BY 2`
    : `SELECT id, 0 AS "from", steps - 1 AS "to" FROM ${wanted} WHERE steps > 0`;
  const match = spellings.map((grams) => `(${grams.map((gram) => `"${gram}"`).join(' AND ')})`).join(' OR ');
  const rows = store.all<StepRange & { id: string }>(sql, { id, match });
  const ranges = new Map<string, StepRange[]>();
  for (const { id: session, ...range } of rows) append(ranges, session, range);
  return ranges;
}
