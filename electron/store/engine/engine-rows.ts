import type { SettingsChange } from '../../../shared/model/compaction-settings';
import type { WindowEntry } from '../../../shared/model/window';
import { SESSION_KEY } from '../sessions';
import type { Store } from '../store';

/** How counted tokens become a context size: overhead + scale × count. */
export interface Sizing {
  /** Unlogged content, as last known. Null before anything was known. */
  overheadTokens: number | null;
  scale: number;
  /** The latest prompt size since the window was last cut, and the step that its call produced. */
  reported: { tokens: number; step: number } | null;
}

export interface EngineState {
  /** Only what differs from the defaults. */
  settings: SettingsChange;
  model: string | null;
  /** Rises with each commit and undo, so that work on an older window can tell. */
  generation: number;
  /** The user message that began the current turn. */
  turnStep: number | null;
  sizing: Sizing;
  /** False from a cut until the window is next fetched: usage reported meanwhile is of the old window. */
  fetched: boolean;
  lastMessageAt: number | null;
  /** The pause before the turn that has just started, until a window request has looked at it. */
  idleGapMs: number | null;
  /** The trigger that the session was last told of. */
  announcedTrigger: number | null;
  /** For a fork: the step of its parent at which it was taken. */
  forkedAt?: number;
}

export interface EngineSession {
  id: string;
  root: string;
  /** The session that took over from this one. */
  successor: string | null;
  state: EngineState;
}

export interface UndoPoint {
  /** Where the compaction is: after a rotation, the parent. */
  sessionId: string;
  step: number;
  before: WindowEntry[];
  sizing: Sizing;
  turnStep: number | null;
  /** The first step of the session that goes on which is newer than the commit. */
  newFrom: number;
}

export interface MessagePlace {
  sessionId: string;
  step: number;
}

const PLACES =
  'SELECT sessions.id AS sessionId, step FROM engine_message_ids AS ids JOIN sessions ON key = session';

export class EngineRows {
  constructor(private readonly store: Store) {}

  find(id: string): EngineSession | null {
    return this.select('id = ?', id);
  }

  /** Where a line of rotations goes on. */
  tip(root: string): EngineSession | null {
    return this.select('root = ? AND successor IS NULL', root);
  }

  save({ id, root, successor, state }: EngineSession): void {
    const sql = `INSERT OR REPLACE INTO engine_sessions VALUES (${SESSION_KEY}, ?, ?, ?)`;
    this.store.run(sql, id, root, successor, JSON.stringify(state));
  }

  placeOf(root: string, messageId: string): MessagePlace | null {
    return this.store.get<MessagePlace>(`${PLACES} WHERE root = ? AND ids.id = ?`, root, messageId) ?? null;
  }

  /** Where any session has a message with this id, the newest sessions first. */
  placesOf(messageId: string, limit: number): MessagePlace[] {
    return this.store.all(`${PLACES} WHERE ids.id = ? ORDER BY session DESC LIMIT ?`, messageId, limit);
  }

  setPlace(root: string, messageId: string, { sessionId, step }: MessagePlace): void {
    const sql = `INSERT INTO engine_message_ids VALUES (?, ?, ${SESSION_KEY}, ?)`;
    this.store.run(sql, root, messageId, sessionId, step);
  }

  undoPoint(id: string): UndoPoint | null {
    return this.store.json(`SELECT point FROM engine_undo_points WHERE session = ${SESSION_KEY}`, id);
  }

  setUndoPoint(id: string, point: UndoPoint | null): void {
    const save = `INSERT OR REPLACE INTO engine_undo_points VALUES (${SESSION_KEY}, ?)`;
    if (point) this.store.run(save, id, JSON.stringify(point));
    else this.store.run(`DELETE FROM engine_undo_points WHERE session = ${SESSION_KEY}`, id);
  }

  private select(condition: string, value: string): EngineSession | null {
    const sql = `SELECT id, root, successor, state FROM engine_sessions JOIN sessions ON key = session WHERE ${condition}`;
    return this.store.withJson<EngineSession>(['state'], sql, value)[0] ?? null;
  }
}
