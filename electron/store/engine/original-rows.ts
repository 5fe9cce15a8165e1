import type { Original } from '../../wire/original';
import { SESSION_KEY } from '../sessions';
import type { Store } from '../store';

export function saveOriginal(store: Store, id: string, step: number, original: Original): void {
  store.run(`INSERT INTO engine_originals VALUES (${SESSION_KEY}, ?, ?)`, id, step, JSON.stringify(original));
}

/** Null for a step that no agent appended, or that an earlier release stored. */
export function findOriginal(store: Store, sessionKey: number, step: number): Original | null {
  return store.json('SELECT original FROM engine_originals WHERE session = ? AND step = ?', sessionKey, step);
}
