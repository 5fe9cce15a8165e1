import { useInfiniteQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useMemo } from 'react';
import { type FindMatch, MAX_FIND_MATCHES } from '../../../shared/model/search';
import type { Session } from '../../../shared/model/session';
import { call } from '../../app/calls';

interface Matches {
  /** Those known so far, in order. */
  found: FindMatch[];
  isFinding: boolean;
  /** There may be others. */
  more: boolean;
  error: Error | null;
}

/** Page by page, since a long session that is not yet indexed takes a while to read. */
export function useMatches({ id, revision }: Session, text: string, fromStep: number): Matches {
  const { data, error, hasNextPage, isFetching, fetchNextPage, refetch } = useInfiniteQuery({
    queryKey: ['search.inSession', { id, text, fromStep }],
    queryFn: ({ pageParam: after, signal }) => {
      signal.throwIfAborted();
      return call('search.inSession', { id, text, fromStep, after });
    },
    initialPageParam: null as number | null,
    getNextPageParam: (page) => page.next,
    enabled: text !== '',
    gcTime: 0,
    // Asked again when this session changes, and not whenever the store does.
    meta: { live: false },
  });
  const found = useMemo(
    () => data?.pages.flatMap((page) => page.matches).sort((a, b) => a.step - b.step) ?? [],
    [data],
  );
  const isFull = found.length >= MAX_FIND_MATCHES;
  const wantsMore = hasNextPage && !error && !isFull;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each page that arrives may call for the next
  useEffect(() => {
    if (wantsMore && !isFetching) void fetchNextPage({ cancelRefetch: false });
  }, [wantsMore, isFetching, fetchNextPage, data]);
  const askAgain = useEffectEvent(() => void (text !== '' && refetch({ cancelRefetch: false })));
  // biome-ignore lint/correctness/useExhaustiveDependencies: runs when the session changes
  useEffect(() => askAgain(), [revision]);
  return { found, isFinding: !data || wantsMore, more: hasNextPage || isFull, error };
}
