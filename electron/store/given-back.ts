import type { GivenBack } from '../../shared/model/given-back';
import type { Store } from './store';

export interface Giving {
  sessionId: string;
  /** Null where the log does not hold the compaction yet: it is then the next summary that the log gets. */
  compactionStep: number | null;
  text: string;
  time: number;
}

export function recordGivenBack(store: Store, { sessionId, compactionStep, text, time }: Giving): void {
  store.write(() => {
    // The new revision has the session diagnosed again, and its screens refreshed.
    const steps =
      store.value<number>(
        `UPDATE sessions SET revision = revision + 1 WHERE id = ? RETURNING summary ->> 'steps'`,
        sessionId,
      ) ?? 0;
    store.run(
      'INSERT INTO given_back (session_id, step, after_step, time, text) VALUES (?, ?, ?, ?, ?)',
      sessionId,
      compactionStep ?? steps,
      steps - 1,
      time,
      text.toWellFormed(),
    );
  });
}

/** The oldest first. */
export function givenBackTo(store: Store, sessionId: string): GivenBack[] {
  const sql = `SELECT g.after_step AS afterStep, g.time, g.text,
      (SELECT min(c.step) FROM compactions c JOIN sessions s ON s.key = c.session
       WHERE s.id = g.session_id AND c.step >= g.step AND c.facts ->> 'kind' = 'summary') AS compactionStep
    FROM given_back g WHERE g.session_id = ? ORDER BY g.id`;
  return store
    .all<GivenBack>(sql, sessionId)
    .map((given) => ({ ...given, afterStep: Math.max(given.afterStep, given.compactionStep ?? -1) }));
}
