import type { Derived } from '../../../shared/model/deletion';
import type { Store } from '../store';

const SESSIONS = '(SELECT value FROM json_each(@sessions))';
const JOBS = `(SELECT key FROM learn_jobs WHERE session_id IN ${SESSIONS})`;
const ERASED = '(Erased with a deleted procedure.)';

export function proceduresFrom(store: Store, sessionIds: string[]): Derived['procedures'] {
  const sql = `WITH origins AS (
      SELECT procedure, coalesce(session_id IN ${SESSIONS}, 0) AS ours FROM (
        SELECT procedure, session_id FROM procedure_sources JOIN learn_jobs ON key = job
        UNION SELECT procedure, session_id FROM orphaned_procedures))
    SELECT filename, NOT min(ours) AS shared FROM origins JOIN procedures ON key = procedure
    GROUP BY key HAVING max(ours) ORDER BY filename`;
  return store
    .all<{ filename: string; shared: number }>(sql, { sessions: JSON.stringify(sessionIds) })
    .map(({ filename, shared }) => ({ filename, shared: shared === 1 }));
}

/** The deleted sessions that a procedure was learned from. */
export function deletedOrigins(store: Store, filename: string): string[] {
  const sql =
    'SELECT session_id FROM orphaned_procedures JOIN procedures ON key = procedure WHERE filename = ?';
  return store.values(sql, filename);
}

/** Erases the sessions' learner jobs with their trajectories. `deleted` are procedures that went with them. */
export function eraseLearning(store: Store, sessionIds: string[], deleted: string[]): void {
  const sessions = JSON.stringify(sessionIds);
  const sql = `SELECT DISTINCT filename FROM learn_operations
    WHERE job IN ${JOBS} AND filename NOT IN (SELECT filename FROM procedures)`;
  const deletedEarlier = store.values<string>(sql, { sessions });
  for (const filename of new Set([...deleted, ...deletedEarlier])) eraseQuotes(store, filename);
  for (const sql of [
    `INSERT OR IGNORE INTO orphaned_procedures
     SELECT procedure, session_id FROM procedure_sources JOIN learn_jobs ON key = job WHERE job IN ${JOBS}`,
    `DELETE FROM procedure_sources WHERE job IN ${JOBS}`,
    // A job that is running stops when it finds its lease gone.
    `DELETE FROM learn_lease WHERE request_id IN (SELECT request_id FROM learn_jobs WHERE key IN ${JOBS})`,
    `DELETE FROM learn_jobs WHERE key IN ${JOBS}`,
  ])
    store.run(sql, { sessions });
}

/** Other jobs have found, read or updated the procedure, and their calls quote it. */
function eraseQuotes(store: Store, filename: string): void {
  for (const sql of [
    `UPDATE learn_calls SET input = '{}', output = '${ERASED}' WHERE instr(input, @filename)`,
    `UPDATE learn_calls SET output = '${ERASED}' WHERE instr(output, @filename)`,
    `UPDATE learn_segments SET summary = '${ERASED}' WHERE instr(summary, @filename)`,
    'DELETE FROM learn_operations WHERE filename = @filename',
  ])
    store.run(sql, { filename });
}
