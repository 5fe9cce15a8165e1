import { randomUUID } from 'node:crypto';
import { addSessionAlias, freeSessionId, requireSession, type SessionSummary, type Tally } from '../sessions';
import type { Store } from '../store';
import { copyRows, handOverOtherRows } from './derived-rows';
import { moveStepLinks, redirectLinks, type StepMoves } from './step-links';

/** A session as it was derived in a scratch store. */
export interface Derivation {
  key: number;
  nativeId: string;
  summary: SessionSummary;
  tally: Tally;
  /** The stored sessions that it takes the place of. It gets the id of the first. */
  replaces: { id: string; moves: StepMoves }[];
}

/**
 * Puts these in the place of all the sessions of a source. Each gets a new key, so that whatever another
 * thread is still working out from the old steps cannot be saved for the new ones. Call inside a write.
 */
export function replaceSessions(
  store: Store,
  source: number,
  scratch: Store,
  derivations: Derivation[],
): void {
  const last = store.value<number>('SELECT max(key) FROM sessions');
  const placed = derivations.map((derivation) => insert(store, source, scratch, derivation));
  store.run('DELETE FROM sessions WHERE source = ? AND key <= ?', source, last);
  const rename = (key: number, id: string): void =>
    store.run('UPDATE sessions SET id = ? WHERE key = ?', id, key);
  // The ids that stay are taken before any new one is chosen.
  for (const { key, replaces } of placed) if (replaces[0]) rename(key, replaces[0].id);
  for (const { key, nativeId, replaces } of placed) {
    const id = replaces[0]?.id ?? freeSessionId(store, nativeId);
    rename(key, id);
    // Children name their parent as the importer now does.
    if (id !== nativeId && !id.startsWith(`${nativeId}~`)) addSessionAlias(store, key, nativeId);
    for (const merged of replaces.slice(1)) redirectLinks(store, merged.id, id);
  }
}

function insert(store: Store, source: number, scratch: Store, derivation: Derivation): Derivation {
  const { nativeId, summary, tally, replaces } = derivation;
  const before = replaces.map(({ id }) => requireSession(store, id));
  for (const { id, moves } of replaces) moveStepLinks(store, id, moves);
  const key = store.insert(
    'INSERT INTO sessions (id, native_id, source, parent_id, revision, summary, tally) VALUES (?, ?, ?, ?, ?, ?, ?)',
    randomUUID(),
    nativeId,
    source,
    summary.parentId,
    (before[0]?.session.revision ?? 0) + 1,
    JSON.stringify(summary),
    JSON.stringify(tally),
  );
  copyRows(scratch, derivation.key, store, key);
  for (const old of before) handOverOtherRows(store, old.key, key);
  return { ...derivation, key };
}
