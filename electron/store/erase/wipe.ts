import { MemscopeError } from '../../../shared/model/errors';
import { type ProcessId, systemProcesses } from '../../support/processes';
import type { Store } from '../store';

/** Commits with a deletion, so that a process that is killed before its wipe leaves it to the next. */
export function requestWipe(store: Store): void {
  const { pid, host } = systemProcesses().self;
  store.run('INSERT INTO pending_wipes (pid, host) VALUES (?, ?)', pid, host);
}

/** Ask only while this process is not wiping. */
export function hasAbandonedWipe(store: Store): boolean {
  const { liveness, self } = systemProcesses();
  const owners = store.all<ProcessId>('SELECT pid, host FROM pending_wipes');
  return owners.some((owner) => owner.pid === self.pid || liveness(owner) !== 'alive');
}

/** Takes over all that is pending, and runs `work`, which has to wipe. If it fails, anybody may try again. */
export async function withPendingWipes(store: Store, work: () => Promise<void>): Promise<void> {
  const { pid, host } = systemProcesses().self;
  const keys = JSON.stringify(
    store.values('UPDATE pending_wipes SET pid = ?, host = ? RETURNING key', pid, host),
  );
  const ours = 'WHERE key IN (SELECT value FROM json_each(?))';
  try {
    await work();
  } catch (error) {
    store.run(`UPDATE pending_wipes SET pid = NULL ${ours}`, keys);
    throw error;
  }
  store.run(`DELETE FROM pending_wipes ${ours}`, keys);
}

/**
 * Leaves no byte of a deleted row in the store's files. `secure_delete` would cost less, but it misses the
 * copies that moving rows between pages leaves behind, and all that was freed before it was switched on.
 */
export function wipe(store: Store): void {
  // A full-text index only marks its deleted entries.
  store.db.exec(`INSERT INTO search_index (search_index) VALUES ('optimize')`);
  store.db.exec(`INSERT INTO procedure_index (procedure_index) VALUES ('rebuild')`);
  store.db.exec('VACUUM');
  emptyWriteAheadLog(store);
}

const CHECKPOINT_TRIES = 600;
const CHECKPOINT_WAIT_MS = 50;

/** A checkpoint keeps writers out while it waits for readers, so it waits briefly and often. */
function emptyWriteAheadLog({ db }: Store): void {
  const timeout = db.pragma('busy_timeout', { simple: true });
  db.pragma(`busy_timeout = ${CHECKPOINT_WAIT_MS}`);
  try {
    for (let tries = 0; tries < CHECKPOINT_TRIES; tries++) {
      if (db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0) return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, CHECKPOINT_WAIT_MS);
    }
  } finally {
    db.pragma(`busy_timeout = ${timeout}`);
  }
  throw new MemscopeError('store-busy', 'Another program is still reading the store as it was before.');
}
