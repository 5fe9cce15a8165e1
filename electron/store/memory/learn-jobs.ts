import {
  type LearnCall,
  type LearnJob,
  type LearnSegment,
  PROCEDURES_FOLDER,
} from '../../../shared/model/procedures';
import type { Store } from '../store';

export interface JobRow extends Omit<LearnJob, 'incomplete' | 'filenames' | 'known'> {
  key: number;
  /** Of the trajectory's text. */
  digest: string;
}

export type NewJob = Pick<
  JobRow,
  'requestId' | 'trajectory' | 'digest' | 'sessionId' | 'method' | 'startedAt'
>;
export type SegmentText = Omit<LearnSegment, 'summary'> & { text: string };

const JOBS = `SELECT key, request_id AS requestId, trajectory, digest, session_id AS sessionId, segments,
  next_segment AS nextSegment, state, method, error, model_calls AS modelCalls, started_at AS startedAt FROM learn_jobs`;
const SEGMENT_COLUMNS = 'number, start, length, from_step AS fromStep, to_step AS toStep, summary';

export function readJob(store: Store, requestId: string): JobRow | undefined {
  return store.get(`${JOBS} WHERE request_id = ?`, requestId);
}

export function jobOfTrajectory(store: Store, name: string): JobRow | undefined {
  return store.get(`${JOBS} WHERE trajectory = ?`, name);
}

/** Newest first. */
export function listJobs(store: Store): JobRow[] {
  return store.all(`${JOBS} ORDER BY key DESC`);
}

/** Call inside a write. */
export function insertJob(store: Store, job: NewJob, segments: SegmentText[]): void {
  const key = store.insert(
    `INSERT INTO learn_jobs (request_id, trajectory, digest, session_id, segments, method, started_at)
     VALUES (:requestId, :trajectory, :digest, :sessionId, :segments, :method, :startedAt)`,
    { ...job, segments: segments.length },
  );
  const insert = store.statement('INSERT INTO learn_segments VALUES (?, ?, ?, ?, ?, ?, NULL, ?)');
  for (const s of segments) insert.run(key, s.number, s.start, s.length, s.fromStep, s.toStep, s.text);
}

export function setJobState(store: Store, key: number, to: Pick<JobRow, 'state' | 'method' | 'error'>): void {
  const sql = 'UPDATE learn_jobs SET state = ?, method = ?, error = ? WHERE key = ?';
  store.run(sql, to.state, to.method, to.error, key);
}

export function countModelCall(store: Store, key: number): void {
  store.run('UPDATE learn_jobs SET model_calls = model_calls + 1 WHERE key = ?', key);
}

/** Call inside a write. */
export function completeSegment(store: Store, key: number, number: number, summary: string): void {
  store.run('UPDATE learn_segments SET summary = ? WHERE job = ? AND number = ?', summary, key, number);
  store.run('UPDATE learn_jobs SET next_segment = ? WHERE key = ?', number + 1, key);
}

export function listSegments(store: Store, key: number): LearnSegment[] {
  return store.all(`SELECT ${SEGMENT_COLUMNS} FROM learn_segments WHERE job = ? ORDER BY number`, key);
}

/** Part of the trajectory, read from only the segments that hold it. */
export function readTrajectory(
  store: Store,
  key: number,
  offset = 0,
  length = Number.MAX_SAFE_INTEGER,
): string {
  const sql =
    'SELECT start, text FROM learn_segments WHERE job = ? AND start + length > ? AND start < ? ORDER BY number';
  return store
    .all<{ start: number; text: string }>(sql, key, offset, offset + length)
    .map(({ start, text }) => text.slice(Math.max(0, offset - start), offset + length - start))
    .join('');
}

export function addCall(store: Store, key: number, segment: number, call: Omit<LearnCall, 'id'>): void {
  const sql = 'INSERT INTO learn_calls VALUES (NULL, ?, ?, ?, ?, ?, ?)';
  store.run(sql, key, segment, call.tool, call.input, call.output, Number(call.failed));
}

export function listCalls(store: Store, key: number, segment: number): LearnCall[] {
  const sql =
    'SELECT id, tool, input, output, failed FROM learn_calls WHERE job = ? AND segment = ? ORDER BY id';
  return store
    .all<Omit<LearnCall, 'failed'> & { failed: number }>(sql, key, segment)
    .map((row) => ({ ...row, failed: row.failed === 1 }));
}

export interface Operation {
  segment: number;
  operationKey: string;
  /** Of the call's arguments. */
  digest: string;
  filename: string;
  version: number;
}

export function listOperations(store: Store, key: number): Operation[] {
  const sql = `SELECT segment, operation_key AS operationKey, digest, filename, version FROM learn_operations
    WHERE job = ? ORDER BY rowid`;
  return store.all(sql, key);
}

/** What a job wrote to, in order, less what has been deleted since. */
export function filenamesWritten(store: Store, key: number): string[] {
  const sql = `SELECT filename FROM learn_operations JOIN procedures USING (filename) WHERE job = ?
    GROUP BY filename ORDER BY min(learn_operations.rowid)`;
  return store.values(sql, key);
}

/**
 * What a job did not write, but an earlier one wrote from the same input. The rules read a procedure only to
 * add a fix to it, so one that they read and left alone counts too.
 */
export function filenamesKnown(store: Store, key: number): string[] {
  const sql = `SELECT filename FROM procedures WHERE filename IN (
      SELECT filename FROM learn_jobs this, learn_jobs earlier JOIN learn_operations ON job = earlier.key
      WHERE this.key = @key AND earlier.key < @key
        AND (earlier.digest = this.digest OR earlier.session_id = this.session_id)
      UNION SELECT substr(input ->> 'path', length(@folder) + 1) FROM learn_calls JOIN learn_jobs ON key = job
      WHERE job = @key AND method = 'rules' AND tool = 'procedure_read'
      EXCEPT SELECT filename FROM learn_operations WHERE job = @key)
    ORDER BY filename`;
  return store.values(sql, { key, folder: PROCEDURES_FOLDER });
}

/** Call inside the write that it records. */
export function addOperation(store: Store, key: number, op: Operation): void {
  const sql = 'INSERT INTO learn_operations VALUES (?, ?, ?, ?, ?, ?)';
  store.run(sql, key, op.segment, op.operationKey, op.digest, op.filename, op.version);
}
