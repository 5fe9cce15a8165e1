import type { Store } from '../store';

export interface LeaseRow {
  holder: string;
  requestId: string;
  pid: number;
  host: string;
  expiresAt: number;
  /** The segment whose scope is open. */
  segment: number | null;
}

export function readLease(store: Store): LeaseRow | undefined {
  return store
    .statement<LeaseRow>(
      'SELECT holder, request_id AS requestId, pid, host, expires_at AS expiresAt, segment FROM learn_lease',
    )
    .get();
}

/** Call inside a write. */
export function putLease(store: Store, lease: LeaseRow): void {
  store
    .statement('INSERT OR REPLACE INTO learn_lease VALUES (1, ?, ?, ?, ?, ?, ?)')
    .run(lease.holder, lease.requestId, lease.pid, lease.host, lease.expiresAt, lease.segment);
}

export function deleteLease(store: Store, holder: string): void {
  store.write(() => store.statement('DELETE FROM learn_lease WHERE holder = ?').run(holder));
}
