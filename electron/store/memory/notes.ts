import type { Note, NoteHistoryEntry, NoteTarget, SessionSnapshot } from '../../../shared/model/memory';
import type { Store } from '../store';

export function readNotes(store: Store, target: NoteTarget): Note[] {
  const sql =
    'SELECT id, content, author, session_id AS sessionId, step FROM notes WHERE target = ? ORDER BY id';
  return store.all(sql, target);
}

/** With an `id`, the note takes that one's place in the list. */
export function putNote(store: Store, target: NoteTarget, note: Omit<Note, 'id'>, id: number | null): void {
  const sql = 'INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?)';
  store.run(sql, id, target, note.content, note.author, note.sessionId, note.step);
}

export function deleteNote(store: Store, id: number): void {
  store.run('DELETE FROM notes WHERE id = ?', id);
}

export function addNoteHistory(store: Store, entry: Omit<NoteHistoryEntry, 'id'>): void {
  const sql = 'INSERT INTO note_history VALUES (NULL, ?, ?, ?, ?)';
  store.run(sql, entry.time, entry.sessionId, entry.step, JSON.stringify(entry.change));
}

const HISTORY = 'SELECT id, time, session_id AS sessionId, step, change FROM note_history';

/** Newest first. */
export function readNoteHistory(store: Store, limit: number): NoteHistoryEntry[] {
  return store.withJson(['change'], `${HISTORY} ORDER BY id DESC LIMIT ?`, limit);
}

export function noteHistoryOfSession(store: Store, sessionId: string): NoteHistoryEntry[] {
  return store.withJson(['change'], `${HISTORY} WHERE session_id = ? ORDER BY id`, sessionId);
}

/** Every session of an agent's home sees the same files, so only the last reading of each is given. */
export function latestSnapshots(store: Store): SessionSnapshot[] {
  return store
    .all<{
      sessionId: string;
      time: number | null;
      data: string;
    }>(`SELECT sessions.id AS sessionId, time, data, max(events.id)
     FROM sessions CROSS JOIN events ON session = key AND type = 'memory-snapshot'
     GROUP BY data ->> 'path' ORDER BY data ->> 'path'`)
    .map(({ sessionId, time, data }) => ({ ...JSON.parse(data), sessionId, time }));
}

/** A quick sieve that parses no step: those that name a tool ending in `memory`, and perhaps a few more. */
export function stepsNamingMemoryTool(store: Store, sessionKey: number): number[] {
  const sql = `SELECT step FROM steps WHERE session = ? AND instr(body, 'memory"') ORDER BY step`;
  return store.values(sql, sessionKey);
}
