import {
  keepPreviousData,
  type MutateOptions,
  type Query,
  QueryCache,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Pushes } from '../../shared/api/calls/host';
import type { CallName, InputOf, OutputOf, PushName } from '../../shared/api/contract';
import { type ErrorKind, MemscopeError, unwrap } from '../../shared/model/errors';
import { bridge, useConnection } from '../bridge';
import { lastsUntil, toastError, withdrawToasts } from '../ui/toast';

export const REFETCH_INTERVAL_MS = 300;
const HOST_FAULTS: ErrorKind[] = ['store-damaged', 'store-read-only', 'disk-full', 'worker-crashed'];

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    // An earlier answer stays on screen when the next one fails, which would hide a fault of the store.
    onError(error, { state }) {
      if (state.data !== undefined && error instanceof MemscopeError && HOST_FAULTS.includes(error.kind))
        toastError(error);
    },
  }),
  defaultOptions: {
    // The host is on this machine, and says when its answers change.
    queries: { staleTime: Number.POSITIVE_INFINITY, gcTime: 30_000, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

/** Ends the toasts of the calls that failed for want of a connection. */
export const RECONNECTED = 'reconnected';

const isDisconnected = (error: unknown): boolean =>
  error instanceof MemscopeError && error.kind === 'disconnected';

/** Rejects with a `MemscopeError`, whose toast lasts until the same call works. */
export async function call<Name extends CallName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  try {
    const output = unwrap(await bridge.call(name, input));
    withdrawToasts(name);
    return output;
  } catch (error) {
    lastsUntil(
      error,
      useConnection.getState() === 'connected' && !isDisconnected(error) ? [name] : [name, RECONNECTED],
    );
    throw error;
  }
}

export function onPush<Name extends PushName>(
  name: Name,
  listener: (payload: Pushes[Name]) => void,
): () => void {
  return bridge.subscribe((push) => {
    if (push.name === name) listener(push.payload as Pushes[Name]);
  });
}

export function usePush<Name extends PushName>(name: Name, listener: (payload: Pushes[Name]) => void): void {
  const handle = useEffectEvent(listener);
  useEffect(() => onPush(name, (payload) => handle(payload)), [name]);
}

/** The running calls that a refresh came too late for. */
const outdated = new Set<string>();

export function invalidate(matches: (query: Query) => boolean): void {
  const predicate = (query: Query): boolean => {
    if (!matches(query)) return false;
    if (query.state.fetchStatus === 'fetching') outdated.add(JSON.stringify(query.queryKey));
    return true;
  };
  void queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });
}

export const isLive = (query: Query): boolean => query.meta?.live !== false;

/** Asks again for what is on screen: one call's answers, or all that follow the store. */
export function refresh(name?: CallName): void {
  invalidate(name ? ({ queryKey }) => queryKey[0] === name : isLive);
}

export interface CallOptions {
  /** False for an answer that is costly or does not follow the store. */
  live?: boolean;
  /** False to show nothing, and not the last answer, while a new input is being answered. */
  keepPrevious?: boolean;
  pollMs?: number;
}

interface CallQuery<Output> {
  queryKey: unknown[];
  queryFn(): Promise<Output>;
  meta: { live: boolean };
}

/** For `useQueries` and `queryClient.fetchQuery`. */
export function callQuery<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  live = true,
): CallQuery<OutputOf<Name>> {
  const queryKey = [name, input];
  const askAgain = (): unknown =>
    queryClient.invalidateQueries({ queryKey, exact: true }, { cancelRefetch: false });
  return {
    queryKey,
    meta: { live },
    async queryFn() {
      const key = JSON.stringify(queryKey);
      outdated.delete(key);
      try {
        return await call(name, input);
      } finally {
        // A refresh leaves a running call alone, so that a slow one ends; but its answer may be old.
        if (outdated.delete(key) && live) setTimeout(askAgain, REFETCH_INTERVAL_MS);
      }
    },
  };
}

/** A call's answer, kept up to date with the store. A null input asks nothing. */
export function useCall<Name extends CallName>(
  name: Name,
  input: InputOf<Name> | null,
  { live = true, keepPrevious = true, pollMs }: CallOptions = {},
): UseQueryResult<OutputOf<Name>> {
  return useQuery({
    ...callQuery(name, input as InputOf<Name>, live),
    enabled: input !== null,
    placeholderData: keepPrevious && input !== null ? keepPreviousData : undefined,
    refetchInterval: pollMs,
  });
}

/** `useCall` for an input that follows the pointer: one call at a time, and then only the latest input. */
export function usePacedCall<Name extends CallName>(
  name: Name,
  input: InputOf<Name> | null,
): UseQueryResult<OutputOf<Name>> {
  const [asked, setAsked] = useState(input);
  const query = useCall(name, asked);
  const isWaiting = query.isFetching && (query.isPending || query.isPlaceholderData);
  if (!isWaiting && JSON.stringify(asked) !== JSON.stringify(input)) setAsked(input);
  return query;
}

/**
 * A call that changes something. Its failure is shown as a toast, unless the caller shows it.
 * `mutate` ignores the input that is under way already, since `isPending` comes a render too late.
 */
export function useAction<Name extends CallName>(
  name: Name,
  { quiet = false } = {},
): UseMutationResult<OutputOf<Name>, Error, InputOf<Name>> {
  const action = useMutation({
    mutationFn: (input: InputOf<Name>) => call(name, input),
    onSuccess: () => refresh(),
    onError: (error: Error) => quiet || toastError(error),
  });
  const { mutateAsync } = action;
  const underWay = useRef<{ key: string }>(null);
  const mutate = useCallback(
    (input: InputOf<Name>, options?: MutateOptions<OutputOf<Name>, Error, InputOf<Name>>) => {
      const started = { key: JSON.stringify(input) };
      if (underWay.current?.key === started.key) return;
      underWay.current = started;
      const end = (): void => {
        if (underWay.current === started) underWay.current = null;
      };
      mutateAsync(input, options).then(end, end);
    },
    [mutateAsync],
  );
  return { ...action, mutate } as typeof action;
}
