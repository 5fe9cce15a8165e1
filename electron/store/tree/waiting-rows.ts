import type { Database, Statement } from '../sqlite';

const MAX_ROWS = 32;

/** Gathers the rows of one `INSERT … VALUES`, since a statement for each costs more than a short row does. */
export class WaitingRows {
  readonly table: string;
  private readonly row: string;
  /** By their number of rows. */
  private readonly statements: Statement[] = [];
  private values: unknown[] = [];
  private count = 0;

  constructor(
    private readonly db: Database,
    sql: string,
  ) {
    const [, table = '', row = ''] = /^INSERT INTO (\w+) VALUES (.*)$/.exec(sql) ?? [];
    this.table = table;
    this.row = row;
  }

  add(values: unknown[]): void {
    this.values.push(...values);
    if (++this.count === MAX_ROWS) this.flush();
  }

  flush(): void {
    const { count, values } = this;
    if (count === 0) return;
    this.count = 0;
    this.values = [];
    // To undo only this statement after a fault, SQLite would first copy every page that it touches.
    this.statements[count] ??= this.db.prepare(
      `INSERT OR ROLLBACK INTO ${this.table} VALUES ${Array(count).fill(this.row).join()}`,
    );
    this.statements[count].run(...values);
  }
}
