import type { Database, Statement } from './sqlite';

/** One connection, and the ways to ask it. A `value` is the first column of a row. */
export class Queries {
  private readonly statements = new Map<string, Statement>();

  constructor(readonly db: Database) {}

  /** Prepared once for each connection. */
  statement<Row = unknown>(sql: string): Statement<Row> {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.db.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement as Statement<Row>;
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.statement<Row>(sql).get(...parameters);
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.statement<Row>(sql).all(...parameters);
  }

  value<Value>(sql: string, ...parameters: unknown[]): Value | undefined {
    const statement = this.statement<Value>(sql).pluck();
    return statement.get(...parameters);
  }

  values<Value>(sql: string, ...parameters: unknown[]): Value[] {
    const statement = this.statement<Value>(sql).pluck();
    return statement.all(...parameters);
  }

  /** The value, parsed. Null where there is no row. */
  json<Value>(sql: string, ...parameters: unknown[]): Value | null {
    return JSON.parse(this.value<string>(sql, ...parameters) ?? 'null');
  }

  /** The rows, with the JSON in these columns parsed. */
  withJson<Row>(columns: (keyof NoInfer<Row>)[], sql: string, ...parameters: unknown[]): Row[] {
    const rows = this.all<Row>(sql, ...parameters);
    for (const row of rows) for (const column of columns) row[column] = JSON.parse(row[column] as string);
    return rows;
  }

  /** Returns the new row's key. */
  insert(sql: string, ...parameters: unknown[]): number {
    return Number(this.statement(sql).run(...parameters).lastInsertRowid);
  }

  close(): void {
    this.db.close();
  }
}
