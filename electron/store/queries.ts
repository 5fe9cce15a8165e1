import type { Statement } from './sqlite';

/** The ways to ask a database. A `value` is the first column of a row. */
export abstract class Queries {
  abstract statement<Row = unknown>(sql: string): Statement<Row>;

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
}
