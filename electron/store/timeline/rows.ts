import { BLOCK_KINDS } from '../../../shared/model/content';
import type { Store } from '../store';

/**
 * A timeline is a pyramid: level 0 has a row for each step, and each row of the next level covers
 * `FAN_OUT` rows. A row is `COLUMNS` unsigned 32-bit integers, with 0 for unknown.
 *
 * A size is kept as three numbers (our estimate, and a nearby call's recorded size with our
 * estimate at that call) so that it can be calibrated with whatever scale the session has when read.
 */
export const LEVELS = 8;
export const FAN_OUT = 4;
const ROWS_PER_PAGE = 32;

export const ESTIMATE = 0;
export const ANCHOR_RECORDED = 1;
export const ANCHOR_ESTIMATE = 2;
export const SIZE_COLUMNS = 3;

/** Where each size, and each other figure, starts in a row. */
export const PEAK = 0;
export const PEAK_KINDS = PEAK + SIZE_COLUMNS;
export const MIN = PEAK_KINDS + BLOCK_KINDS.length;
export const LAST = MIN + SIZE_COLUMNS;
export const RECORDED = LAST + SIZE_COLUMNS;
export const FROM_SECONDS = RECORDED + 1;
export const TO_SECONDS = FROM_SECONDS + 1;
export const GAP_SECONDS = TO_SECONDS + 1;
/** One more than the step of the call that anchors the size. Level 0 only. */
export const ANCHOR_STEP = GAP_SECONDS + 1;
export const COLUMNS = ANCHOR_STEP + 1;

export type Row = Uint32Array;

export function cell(row: Row, column: number): number {
  return row[column] as number;
}

export function rowCount(steps: number, level: number): number {
  return Math.ceil(steps / FAN_OUT ** level);
}

/** One session's rows, a page at a time. Rows are views: change them in place, then `save`. */
export class TimelineRows {
  private readonly pages = new Map<number, Uint32Array>();

  constructor(
    private readonly store: Store,
    private readonly session: number,
    /** A writer tells how many steps have rows, and so spares the query for each page that it adds. */
    private savedSteps: number = Number.POSITIVE_INFINITY,
  ) {}

  row(level: number, index: number): Row {
    const start = (index % ROWS_PER_PAGE) * COLUMNS;
    return this.page(level, Math.floor(index / ROWS_PER_PAGE)).subarray(start, start + COLUMNS);
  }

  /** Saves the pages that hold the rows from `first` up to `count`, which is the level's last. */
  save(level: number, first: number, count: number): void {
    for (let page = Math.floor(first / ROWS_PER_PAGE); page * ROWS_PER_PAGE < count; page++) {
      const rows = Math.min(ROWS_PER_PAGE, count - page * ROWS_PER_PAGE);
      this.store.run(
        `INSERT INTO timeline_pages (session, level, page, bytes) VALUES (?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET bytes = excluded.bytes`,
        this.session,
        level,
        page,
        Buffer.from(this.page(level, page).buffer, 0, rows * COLUMNS * 4),
      );
    }
  }

  /** Once `steps` steps are saved: forgets all but the last `rows` rows of each level. */
  keepLast(rows: number, steps: number): void {
    this.savedSteps = steps;
    for (const key of this.pages.keys()) {
      const end = (Math.floor(key / LEVELS) + 1) * ROWS_PER_PAGE;
      if (end < rowCount(steps, key % LEVELS) - rows) this.pages.delete(key);
    }
  }

  private page(level: number, page: number): Uint32Array {
    const key = page * LEVELS + level;
    let cells = this.pages.get(key);
    if (!cells) {
      cells = new Uint32Array(ROWS_PER_PAGE * COLUMNS);
      const bytes =
        page * ROWS_PER_PAGE < rowCount(this.savedSteps, level) &&
        this.store.value<Buffer>(
          'SELECT bytes FROM timeline_pages WHERE session = ? AND level = ? AND page = ?',
          this.session,
          level,
          page,
        );
      if (bytes) new Uint8Array(cells.buffer).set(bytes);
      this.pages.set(key, cells);
    }
    return cells;
  }
}
