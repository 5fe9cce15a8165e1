/**
 * - `lost`: the server does not answer; the bridge keeps trying
 * - `refused`: it answers, but not to our token, as after a restart; its new address has to be opened
 *
 * The desktop app is always `connected`.
 */
export type ConnectionState = 'connected' | 'lost' | 'refused';

let state: ConnectionState = 'connected';
const listeners = new Set<() => void>();

/** Shaped for `useSyncExternalStore(connection.subscribe, connection.state)`. */
export const connection = {
  state: (): ConnectionState => state,
  subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  },
};

export function setConnectionState(next: ConnectionState): void {
  if (next === state) return;
  state = next;
  for (const listener of listeners) listener();
}
