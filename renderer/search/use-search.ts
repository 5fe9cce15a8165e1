import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useMemo } from 'react';
import type { SearchFilters, SearchOverview } from '../../shared/api/calls/search';
import { joinGroups, type SearchCursor, type SessionHits } from '../../shared/model/search';
import { call } from '../app/calls';
import { useSettled, useVisitState } from '../ui';

const PAGE_HITS = 100;
/** So that one long session does not bury the others. */
const HITS_PER_SESSION = 5;
const STORE_QUIET_MS = 1000;

export interface SearchInput extends SearchFilters {
  text: string;
  phraseOnly: boolean;
}

export interface SearchResults {
  /** What `groups` answer, which is the last search while a new one starts. */
  text: string;
  groups: SessionHits[];
  hits: number;
  isSearching: boolean;
  error: Error | null;
  /** Null at the end. */
  showMore: (() => void) | null;
  retry(): void;
}

export function useSearch(input: SearchInput, overview: SearchOverview): SearchResults {
  const perSession = input.session === undefined ? HITS_PER_SESSION : undefined;
  const query = useInfiniteQuery({
    queryKey: ['search.all', input],
    queryFn: async ({ pageParam: after, signal }) => {
      signal.throwIfAborted();
      const page = await call('search.all', { ...input, limit: PAGE_HITS, perSession, after });
      return { ...page, text: input.text };
    },
    initialPageParam: null as SearchCursor | null,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    // Not at every commit: the index makes many, and none of them changes a result.
    meta: { live: false },
  });
  const { data, hasNextPage, isFetching, error, fetchNextPage, refetch } = query;
  const groups = useMemo(() => joinGroups(data?.pages.flatMap((page) => page.groups) ?? []), [data]);
  const hits = groups.reduce((sum, group) => sum + group.hits.length, 0);

  const key = JSON.stringify(input);
  const [asked, setAsked] = useVisitState('hits asked for', { key, hits: PAGE_HITS });
  const wantsMore = hasNextPage && !error && hits < (asked.key === key ? asked.hits : PAGE_HITS);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each page that arrives may call for the next
  useEffect(() => {
    if (wantsMore && !isFetching) void fetchNextPage({ cancelRefetch: false });
  }, [wantsMore, isFetching, fetchNextPage, data]);

  const contents = useSettled(`${overview.sessions} ${overview.steps}`, STORE_QUIET_MS);
  const askAgain = useEffectEvent(() => void refetch({ cancelRefetch: false }));
  // biome-ignore lint/correctness/useExhaustiveDependencies: runs when steps or sessions come or go
  useEffect(() => askAgain(), [contents]);

  return {
    text: data?.pages[0]?.text ?? input.text,
    groups,
    hits,
    isSearching: wantsMore || query.isPending || query.isPlaceholderData,
    error,
    showMore: hasNextPage ? () => setAsked({ key, hits: hits + PAGE_HITS }) : null,
    retry: () => void refetch(),
  };
}
