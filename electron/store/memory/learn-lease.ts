import type { LeaseRow } from '../lease';
import type { Store } from '../store';

export interface LearnLeaseRow extends LeaseRow {
  requestId: string;
  /** The segment whose scope is open. */
  segment: number | null;
}

export function readLease(store: Store): LearnLeaseRow | undefined {
  return store.get(
    'SELECT holder, request_id AS requestId, pid, host, expires_at AS expiresAt, segment FROM learn_lease',
  );
}

/** Call inside a write. Null removes it. */
export function writeLease(store: Store, row: LearnLeaseRow | null): void {
  const values = ':holder, :requestId, :pid, :host, :expiresAt, :segment';
  if (row) store.run(`INSERT OR REPLACE INTO learn_lease VALUES (1, ${values})`, row);
  else store.run('DELETE FROM learn_lease');
}
