import type { Session } from '../../../shared/model/session';
import type { CallClaim, MeasuredSlice, Mishap } from '../../../shared/model/usage';
import { isPartOfParent } from '../sessions';
import type { Store } from '../store';
import { IS_SHOWN } from '../twins';

/** A session's revision from its claims to `saveUsage`, unless a rival's claim comes between. */
const CLAIMED = -2;

/**
 * Records which calls each session holds, and returns for each those that another session counts.
 * It leaves out a session that has been deleted meanwhile.
 */
export function claimCalls(store: Store, bySession: Map<number, CallClaim[]>): Map<number, Set<number>> {
  return store.write(() => {
    const exists = store.statement(`SELECT 1 FROM sessions s WHERE key = ? AND ${IS_SHOWN}`);
    const present = [...bySession].filter(([session]) => exists.get(session));
    for (const [session, claims] of present) updateClaims(store, session, claims);
    // Ids settle a tie, so that the order of importing does not.
    const lost = store.statement<number>(
      `SELECT own.call FROM usage_claims own JOIN usage_claims rival ON rival.call = own.call
       WHERE own.session = ? AND rival.session <> own.session AND (rival.rank < own.rank OR rival.rank = own.rank AND
         (SELECT id FROM sessions WHERE key = rival.session) < (SELECT id FROM sessions WHERE key = own.session))`,
    );
    for (const [session] of present)
      store.run(`UPDATE usage_sessions SET revision = ${CLAIMED} WHERE session = ?`, session);
    return new Map(present.map(([session]) => [session, new Set(lost.pluck().all(session))]));
  });
}

/** Writes only what has changed, since each change has the rivals for that call measured again. */
function updateClaims(store: Store, session: number, claims: CallClaim[]): void {
  store.run(`INSERT OR IGNORE INTO usage_sessions VALUES (?, ${CLAIMED}, '')`, session);
  const fresh = new Map(claims);
  const held = store.statement<CallClaim>('SELECT call, rank FROM usage_claims WHERE session = ?');
  for (const [call, rank] of held.raw().all(session)) {
    if (fresh.get(call) === rank) fresh.delete(call);
    else store.run('DELETE FROM usage_claims WHERE call = ? AND session = ?', call, session);
  }
  for (const [call, rank] of fresh)
    store.run('INSERT INTO usage_claims VALUES (?, ?, ?)', call, session, rank);
}

export function saveUsage(
  store: Store,
  { key, session }: { key: number; session: Session },
  method: string,
  slices: MeasuredSlice[],
): void {
  const { project, agent, format, origin, revision } = session;
  const work = (isPartOfParent(session) && session.parentId) || session.id;
  store.write(() => {
    const { changes } = store
      .statement(
        `UPDATE usage_sessions SET revision = ?, method = ? WHERE session = ? AND revision = ${CLAIMED}`,
      )
      .run(revision, method, key);
    if (changes === 0) return;
    store.run('DELETE FROM usage_slices WHERE session = ?', key);
    for (const { items, mishaps, compactions, ...figures } of slices) {
      const json = JSON.stringify({ ...figures, project, agent, format, work, isDemo: origin === 'demo' });
      const slice = store.insert('INSERT INTO usage_slices (session, figures) VALUES (?, ?)', key, json);
      const insert = (table: string, ...values: unknown[]): void =>
        store.run(`INSERT INTO ${table} VALUES (${values.map(() => '?')})`, ...values);
      for (const { kind, name, tokens, costUsd, count, size, step } of items)
        insert('usage_items', kind, name, slice, whole(tokens), costUsd, count, whole(size), step);
      for (const { kind, topic, step, text, remedy, tokens, costUsd } of mishaps)
        insert('usage_mishaps', slice, key, kind, topic, step, text, remedy, whole(tokens), costUsd);
      for (const { step, verdict, headline, sureHarms, wastedTokens } of compactions)
        insert('usage_compactions', slice, step, verdict, headline, sureHarms, whole(wastedTokens));
    }
  });
}

/** A damaged log can give sizes whose sum no integer holds. */
function whole(tokens: number): number {
  return Math.min(Math.round(tokens), Number.MAX_SAFE_INTEGER);
}

/** One wording of each topic that is told in a person's words. */
export function storedTopics(store: Store): Pick<Mishap, 'kind' | 'topic' | 'text'>[] {
  return store.all(
    `SELECT kind, topic, text, min(rowid) FROM usage_mishaps WHERE kind <> 'failure' GROUP BY topic`,
  );
}
