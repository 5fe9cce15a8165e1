import type { Span } from './source-bytes';
import type { Store } from './store';

export interface StepRecord extends Span {
  step: number;
}

/** Where in its log each step of a session was read, in step order. A step can have several records, or none. */
export function stepRecords(store: Store, session: number): StepRecord[] {
  const sql = `SELECT step, value ->> 0 AS "offset", value ->> 1 AS length
    FROM steps, json_each(body, '$.records') WHERE session = ? ORDER BY step`;
  return store.all(sql, session);
}
