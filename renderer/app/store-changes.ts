import type { Query } from '@tanstack/react-query';
import { useConnection } from '../bridge';
import { toastError, withdrawToasts } from '../ui/toast';
import {
  call,
  invalidate,
  isLive,
  onPush,
  queryClient,
  RECONNECTED,
  REFETCH_INTERVAL_MS,
  refresh,
} from './calls';
import { isGesturing, watchGestures } from './gesturing';
import { loadJobs } from './jobs';
import { SessionStamps, sessionOfQuery } from './session-stamps';
import { throttled } from './throttle';

/** A list of 5,000 sessions is megabytes, so it is fetched every two seconds at most. */
const PAUSE_MS_PER_ROW = 0.4;
/** A refresh costs a frame, which shows only while something moves. */
const GESTURE_PAUSE_MS = 1500;

const stamps = new SessionStamps((id) => call('session.stamp', { id }));
const longLists = new WeakMap<Query, (pauseMs: number) => void>();

function pauseOf({ state: { data } }: Query): number {
  return Array.isArray(data) ? data.length * PAUSE_MS_PER_ROW : 0;
}

function refreshLongList(query: Query): void {
  const whenStill = (): void =>
    isGesturing() ? refreshLongList(query) : invalidate((other) => other === query);
  const ask = longLists.get(query) ?? throttled(whenStill);
  longLists.set(query, ask);
  ask(pauseOf(query));
}

async function refreshChanged(): Promise<void> {
  const followsStore = (query: Query): boolean => isLive(query) && sessionOfQuery(query) === null;
  const isLong = (query: Query): boolean => pauseOf(query) > REFETCH_INTERVAL_MS;
  const cached = queryClient.getQueryCache().getAll();
  invalidate((query) => followsStore(query) && !isLong(query));
  for (const query of cached.filter(followsStore).filter(isLong)) refreshLongList(query);
  const changed = await stamps.changedAmong(cached.flatMap((query) => sessionOfQuery(query) ?? []));
  invalidate((query) => isLive(query) && changed.has(sessionOfQuery(query) ?? ''));
}

/** Whatever happened while the connection was down was pushed to nobody. */
function catchUp(): void {
  if (useConnection.getState() !== 'connected') return;
  withdrawToasts(RECONNECTED);
  refresh();
  loadJobs().catch(toastError);
}

export function refetchOnStoreChanges(): void {
  const ask = throttled(() => void refreshChanged());
  watchGestures();
  onPush('store.changed', () => ask(isGesturing() ? GESTURE_PAUSE_MS : REFETCH_INTERVAL_MS));
  useConnection.subscribe(catchUp);
}
