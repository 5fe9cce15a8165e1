import type { Derived } from '../../../shared/model/deletion';
import type { Store } from '../store';

const SESSIONS = '(SELECT value FROM json_each(@sessions))';

/** Every entry that the sessions saved, and what a person has since made of one by editing it. */
const WORDINGS = `WITH RECURSIVE wordings (text) AS (
  SELECT change ->> 'content' FROM note_history
    WHERE session_id IN ${SESSIONS} AND change ->> 'type' = 'memory-write' AND change ->> 'content' NOT NULL
  UNION SELECT change ->> 'content' FROM note_history JOIN wordings ON change ->> 'previous' = text
    WHERE session_id IS NULL AND change ->> 'content' NOT NULL)`;

export function notesFrom(store: Store, sessionIds: string[]): Derived['notes'] {
  const sql = `${WORDINGS} SELECT id, target, content FROM notes
    WHERE session_id IN ${SESSIONS} OR (session_id IS NULL AND content IN wordings) ORDER BY id`;
  return store.all(sql, { sessions: JSON.stringify(sessionIds) });
}

/**
 * Erases the sessions' part of the notes' history, and every record of an entry of theirs that is no longer
 * a note: whoever replaced or removed it has quoted it. The entry of a note that stays keeps its history.
 */
export function eraseNoteHistory(store: Store, sessionIds: string[]): void {
  const sessions = JSON.stringify(sessionIds);
  const sql = `${WORDINGS} SELECT json_group_array(text) FROM wordings WHERE text NOT IN (SELECT content FROM notes)`;
  const gone = store.value<string>(sql, { sessions });
  const quotesOne = (column: string): string =>
    `EXISTS (SELECT 1 FROM json_each(@gone) WHERE value IN (${column} ->> 'content', ${column} ->> 'previous'))`;
  store.run(
    `DELETE FROM note_history WHERE ${quotesOne('change')} OR (session_id IN ${SESSIONS} AND
       (change ->> 'action' IS NOT 'add' OR NOT EXISTS (SELECT 1 FROM notes WHERE content = change ->> 'content')))`,
    { sessions, gone },
  );
  store.run(
    `DELETE FROM events WHERE session IN (SELECT key FROM sessions WHERE source IS NULL)
     AND type IN ('memory-write', 'memory-refused') AND ${quotesOne('data')}`,
    { gone },
  );
}
