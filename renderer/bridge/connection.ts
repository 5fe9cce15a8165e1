import { create } from 'zustand';

/**
 * - `lost`: the server does not answer; the bridge keeps trying
 * - `refused`: it answers, but not to our token, as after a restart; its new address has to be opened
 *
 * The desktop app is always `connected`.
 */
export type ConnectionState = 'connected' | 'lost' | 'refused';

export const useConnection = create<ConnectionState>(() => 'connected');
