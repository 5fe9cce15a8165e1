import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';

/** State that outlasts Back and a reload. It goes with the window, so no text of a log stays in the browser. */
export function createWindowState<State>(name: string, initial: State): UseBoundStore<StoreApi<State>> {
  return create<State>()(persist(() => initial, { name, storage: createJSONStorage(() => sessionStorage) }));
}
