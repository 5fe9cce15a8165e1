import { LRUCache } from 'lru-cache';
import { MemscopeError } from '../../shared/model/errors';
import type { Epoch } from '../../shared/model/window';
import { type SourceBytes, SourceCursor } from './source-bytes';
import type { Store } from './store';
import type { RecordSpan, StoredStep } from './stored-step';

const PARSED_RECORD_BYTES = 2 * 1024 * 1024;

const EPOCHS = 'SELECT first_step AS firstStep, reason, appends_from AS appendsFrom, carried FROM epochs';

/** The rows of one session's steps and epochs, for its reader and its recorder alike. */
export class StepLog {
  private parsed: LRUCache<number, object> | undefined;
  private cursor: SourceCursor | undefined;

  constructor(
    readonly store: Store,
    readonly session: number,
    private readonly source: number | null,
    /** The part of the log that is being imported, and is not yet in the store. */
    private readonly arriving?: () => SourceBytes,
  ) {}

  load(step: number): StoredStep {
    const sql = 'SELECT body FROM steps WHERE session = ? AND step = ?';
    const stored = this.store.json<StoredStep>(sql, this.session, step);
    if (!stored) throw new MemscopeError('not-found', `This session has no step ${step}.`);
    return stored;
  }

  /** Steps have no gaps, so the first is `from`. */
  loadRange(from: number, to: number): StoredStep[] {
    const sql = 'SELECT body FROM steps WHERE session = ? AND step BETWEEN ? AND ? ORDER BY step';
    return this.store
      .values<string>(sql, this.session, from, to)
      .map((body) => JSON.parse(body) as StoredStep);
  }

  /** Not an upsert, for which SQLite would first copy every page that the row touches. */
  insert(step: number, stored: StoredStep): void {
    this.store.run(
      'INSERT INTO steps (session, step, body) VALUES (?, ?, ?)',
      this.session,
      step,
      JSON.stringify(stored),
    );
  }

  update(step: number, stored: StoredStep): void {
    this.store.run(
      'UPDATE steps SET body = ? WHERE session = ? AND step = ?',
      JSON.stringify(stored),
      this.session,
      step,
    );
  }

  recordBytes(offset: number, length: number): Buffer {
    const arriving = this.arriving?.();
    if (arriving && offset >= arriving.start)
      return arriving.bytes.subarray(offset - arriving.start, offset - arriving.start + length);
    this.cursor ??= new SourceCursor(this.store, this.source as number);
    return this.cursor.read(offset, length);
  }

  readonly parseRecord = ([offset, length]: RecordSpan): unknown => {
    this.parsed ??= new LRUCache({ maxSize: PARSED_RECORD_BYTES });
    let value = this.parsed.get(offset);
    if (value === undefined) {
      value = JSON.parse(this.recordBytes(offset, length).toString()) as object;
      // A record larger than the cache is still kept, alone: each of its blocks asks for it.
      this.parsed.set(offset, value, { size: Math.min(length, PARSED_RECORD_BYTES) });
    }
    return value;
  };

  epochAt(step: number): Epoch | null {
    const sql = `${EPOCHS} WHERE session = ? AND first_step <= ? ORDER BY first_step DESC LIMIT 1`;
    return this.store.withJson<Epoch>(['carried'], sql, this.session, step)[0] ?? null;
  }

  epochsFrom(step: number): Epoch[] {
    const sql = `${EPOCHS} WHERE session = ? AND first_step >= ? ORDER BY first_step`;
    return this.store.withJson(['carried'], sql, this.session, step);
  }

  /** Replaces an epoch that was to start at the same step and so never held one. */
  saveEpoch({ firstStep, reason, appendsFrom, carried }: Epoch): void {
    this.store.run(
      'INSERT OR REPLACE INTO epochs (session, first_step, reason, appends_from, carried) VALUES (?, ?, ?, ?, ?)',
      this.session,
      firstStep,
      reason,
      appendsFrom,
      JSON.stringify(carried),
    );
  }

  deleteEpoch(firstStep: number): void {
    this.store.run('DELETE FROM epochs WHERE session = ? AND first_step = ?', this.session, firstStep);
  }
}
