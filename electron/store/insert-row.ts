import type { Store } from './store';

/** Returns the row's key, which is the first parameter. Given null, SQLite chooses it, and the write cannot be queued. */
export function insertRow(store: Store, sql: string, key: number | null, ...parameters: unknown[]): number {
  if (key === null) return store.insert(sql, null, ...parameters);
  store.run(sql, key, ...parameters);
  return key;
}
