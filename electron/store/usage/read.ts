import type {
  BadCompaction,
  InSlice,
  ItemUsage,
  Mishap,
  StoredSlice,
  UsageLibrary,
} from '../../../shared/model/usage';
import { familyOf } from '../erase/family';
import { findSession, requireSession } from '../sessions';
import type { Store } from '../store';
import { IS_SHOWN } from '../twins';

const AMONG = 'IN (SELECT value FROM json_each(?))';
/** The plus keeps SQLite from walking the index by slice, after which it would have to sort. */
const COVERED = '(@slices IS NULL OR +slice IN (SELECT value FROM json_each(@slices)))';

/** The ids of the sessions whose figures are missing or out of date, in the order of importing. */
export function unmeasuredSessions(store: Store, method: string, among: number[] | null): string[] {
  const sql = `SELECT id FROM sessions s LEFT JOIN usage_sessions u ON u.session = s.key
    WHERE (u.revision IS NOT s.revision OR u.method IS NOT ?) AND ${IS_SHOWN}
    ${among ? `AND key ${AMONG}` : ''} ORDER BY key`;
  return store.values(sql, method, ...(among ? [JSON.stringify(among)] : []));
}

/** The keys of a session and of all the subagents below it. */
export function withSubagents(store: Store, id: string): number[] {
  return familyOf(store, id).own.map((each) => requireSession(store, each).key);
}

/** The same with its parent, which counts the calls that the two share. */
export function relativesOf(store: Store, id: string): number[] {
  const { parentId } = requireSession(store, id).session;
  const parent = parentId === null ? null : findSession(store, parentId);
  return [...(parent ? [parent.key] : []), ...withSubagents(store, id)];
}

/** Use it within one `store.read`. */
export function usageLibrary(store: Store): UsageLibrary {
  const covering = (slices: number[] | null, limit: number): object => ({
    slices: slices && JSON.stringify(slices),
    limit,
  });
  return {
    slices: (sessions) =>
      store
        .statement<[number, number, string]>(
          `SELECT key, session, figures FROM usage_slices ${sessions ? `WHERE session ${AMONG}` : ''}`,
        )
        .raw()
        .all(...(sessions ? [JSON.stringify(sessions)] : []))
        .map(([key, session, figures]): StoredSlice => Object.assign(JSON.parse(figures), { key, session })),
    largest: (kind, slices, limit) =>
      store.all<InSlice<ItemUsage>>(
        `SELECT kind, name, total(tokens) AS tokens, sum(cost) AS costUsd, sum(count) AS count, max(size) AS size, slice, step
         FROM usage_items WHERE kind = @kind AND ${COVERED} GROUP BY name ORDER BY 3 DESC, name LIMIT @limit`,
        { kind, ...covering(slices, limit) },
      ),
    itemsNamed: (kind, name) =>
      store.all<InSlice<ItemUsage>>(
        'SELECT kind, name, tokens, cost AS costUsd, count, size, slice, step FROM usage_items WHERE kind = ? AND name = ?',
        kind,
        name,
      ),
    recurring: (slices, limit) =>
      store.all<InSlice<Mishap>>(
        `SELECT kind, topic, step, text, remedy, tokens, cost AS costUsd, slice FROM usage_mishaps
         WHERE ${COVERED} AND topic IN (SELECT topic FROM usage_mishaps WHERE ${COVERED} GROUP BY topic
           HAVING count(DISTINCT session) > 1 ORDER BY count(DISTINCT session) DESC, topic LIMIT @limit)`,
        covering(slices, limit),
      ),
    worstCompactions: (slices, limit) =>
      store.all<InSlice<BadCompaction>>(
        `SELECT slice, step, verdict, headline, sure_harms AS sureHarms, wasted_tokens AS wastedTokens
         FROM usage_compactions WHERE ${COVERED}
         ORDER BY verdict = 'harmful' DESC, sure_harms DESC, wasted_tokens DESC LIMIT @limit`,
        covering(slices, limit),
      ),
    session: (key) =>
      store.get(`SELECT id, summary ->> 'title' AS title FROM sessions WHERE key = ?`, key) as ReturnType<
        UsageLibrary['session']
      >,
  };
}
