import type { StepRange } from '../../../shared/model/window';
import { IS_OF_HOLD } from '../guards/guard-events';
import { SESSION_KEY } from '../sessions';
import type { Store } from '../store';

/** From each of these steps on, up to the next entry, numbers have changed by `shift`. In step order. */
export type StepMoves = [from: number, shift: number][];

function movedStep(moves: StepMoves, step: number): number {
  return step + (moves.findLast(([from]) => from <= step)?.[1] ?? 0);
}

function movedRange(moves: StepMoves, { from, to }: StepRange): StepRange {
  const ends = [movedStep(moves, from), movedStep(moves, to)];
  return { from: Math.min(...ends), to: Math.max(...ends) };
}

/** Everything outside a session that names one of its steps. A new kind of link has to be added here. */
export function moveStepLinks(store: Store, id: string, moves: StepMoves): void {
  if (moves.length === 0) return;
  moveForks(store, id, moves);
  const ofJobs = 'job IN (SELECT key FROM learn_jobs WHERE session_id = ?)';
  for (const [table, column, condition] of [
    ['notes', 'step', 'session_id = ?'],
    ['note_history', 'step', 'session_id = ?'],
    ['pins', 'step', 'session_id = ?'],
    ['given_back', 'step', 'session_id = ?'],
    ['given_back', 'after_step', 'session_id = ?'],
    ['events', 'step', `session = ${SESSION_KEY} AND ${IS_OF_HOLD}`],
    ['learn_segments', 'from_step', ofJobs],
    ['learn_segments', 'to_step', ofJobs],
  ]) {
    const sql = `SELECT rowid AS "row", ${column} AS step FROM ${table} WHERE ${condition} AND ${column} NOT NULL`;
    const rows = store.all<{ row: number; step: number }>(sql, id);
    for (const { row, step } of rows)
      store.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, movedStep(moves, step), row);
  }
  const sources = store.all<{ row: number; steps: string }>(
    `SELECT rowid AS "row", steps FROM procedure_sources WHERE ${ofJobs}`,
    id,
  );
  for (const { row, steps } of sources) {
    const moved = (JSON.parse(steps) as StepRange[]).map((range) => movedRange(moves, range));
    store.run('UPDATE procedure_sources SET steps = ? WHERE rowid = ?', JSON.stringify(moved), row);
  }
  store.run(
    `INSERT INTO learn_step_moves (job, moves) SELECT key, ? FROM learn_jobs WHERE session_id = ? AND state != 'done'`,
    JSON.stringify(moves),
    id,
  );
}

/** For a session that a fix has merged into another. */
export function redirectLinks(store: Store, id: string, heirId: string): void {
  for (const table of ['notes', 'note_history', 'learn_jobs', 'pins', 'given_back'])
    store.run(`UPDATE ${table} SET session_id = ? WHERE session_id = ?`, heirId, id);
  store.run('UPDATE sessions SET parent_id = ? WHERE parent_id = ? AND source IS NULL', heirId, id);
  store.run(
    `UPDATE sessions SET summary = json_set(summary, '$.parentId', parent_id) WHERE parent_id = ? AND source IS NULL`,
    heirId,
  );
}

/** A trajectory is a copy, with the step numbers of its day. This gives today's. */
export function currentSteps(store: Store, jobKey: number, inTrajectory: StepRange): StepRange {
  return store
    .values<string>('SELECT moves FROM learn_step_moves WHERE job = ? ORDER BY key', jobKey)
    .reduce((range, moves) => movedRange(JSON.parse(moves), range), inTrajectory);
}

function moveForks(store: Store, id: string, moves: StepMoves): void {
  const sql = `SELECT key, state ->> 'forkedAt' AS step, summary ->> 'title' AS title
    FROM sessions JOIN engine_sessions ON session = key WHERE parent_id = ? AND step NOT NULL`;
  const forks = store.all<{ key: number; step: number; title: string | null }>(sql, id);
  for (const { key, step, title } of forks) {
    const forkedAt = movedStep(moves, step);
    store.run(
      `UPDATE engine_sessions SET state = json_set(state, '$.forkedAt', CAST(? AS INTEGER)) WHERE session = ?`,
      forkedAt,
      key,
    );
    store.run(
      `UPDATE sessions SET summary = json_set(summary, '$.title', ?), revision = revision + 1 WHERE key = ?`,
      title?.replace(`Fork at step ${step}:`, `Fork at step ${forkedAt}:`) ?? null,
      key,
    );
  }
}
