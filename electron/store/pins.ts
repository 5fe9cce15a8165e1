import type { Pin } from '../../shared/model/pins';
import { projectRoot } from '../support/project';
import { findSession } from './sessions';
import type { Store } from './store';

const SELECT = 'SELECT id, text, project, session_id AS sessionId, step FROM pins';

export interface PinPlace {
  /** It need not be in the store yet. */
  sessionId?: string | null | undefined;
  /** Any folder of the project; by default the session's. */
  project?: string | null | undefined;
}

/** The pins of a session and those of its project, the oldest first. */
export function pinsAt(store: Store, { sessionId = null, project }: PinPlace): Pin[] {
  const folder = project ?? (sessionId === null ? null : findSession(store, sessionId)?.session.project);
  const sql = `${SELECT} WHERE (project IS NULL AND session_id = ?) OR project = ? ORDER BY id`;
  return store.all(sql, sessionId, folder ? projectRoot(folder) : null);
}

/** What a compaction has to carry word for word. */
export function pinsInForce(store: Store, place: PinPlace): string[] {
  return [...new Set(pinsAt(store, place).map(({ text }) => text))];
}

export function projectPinsFrom(store: Store, sessionIds: string[]): Pick<Pin, 'id' | 'text'>[] {
  const sql =
    'SELECT id, text FROM pins WHERE project NOT NULL AND session_id IN (SELECT value FROM json_each(?)) ORDER BY id';
  return store.all(sql, JSON.stringify(sessionIds));
}

export function allPins(store: Store): Pin[] {
  return store.all(`${SELECT} ORDER BY id`);
}

/** With a `project` it holds for all of that project's sessions. A text that is pinned already stays as it is. */
export function addPin(store: Store, pin: Pick<Pin, 'text'> & Partial<Omit<Pin, 'id'>>): Pin {
  const { sessionId = null, step = null } = pin;
  const [text, project] = [pin.text.toWellFormed(), pin.project ? projectRoot(pin.project) : null];
  return store.write(() => {
    const select = `${SELECT} WHERE text = ? AND (project = ? OR (? IS NULL AND project IS NULL AND session_id = ?))`;
    const same = store.get<Pin>(select, text, project, project, sessionId);
    if (same) return same;
    const sql = 'INSERT INTO pins (text, project, session_id, step) VALUES (?, ?, ?, ?)';
    return { id: store.insert(sql, text, project, sessionId, step), text, project, sessionId, step };
  });
}

/** False if there was no such pin. */
export function removePin(store: Store, id: number): boolean {
  return store.statement('DELETE FROM pins WHERE id = ?').run(id).changes > 0;
}

export function unpinFromSession(store: Store, sessionId: string, text: string): void {
  store.run(
    'DELETE FROM pins WHERE project IS NULL AND session_id = ? AND text = ?',
    sessionId,
    text.toWellFormed(),
  );
}

/** A fork or a continuation starts with the pins of the session that it came from. */
export function inheritPins(store: Store, fromId: string, toId: string): void {
  store.run(
    'INSERT INTO pins (text, session_id) SELECT text, ? FROM pins WHERE project IS NULL AND session_id = ? ORDER BY id',
    toId,
    fromId,
  );
}
