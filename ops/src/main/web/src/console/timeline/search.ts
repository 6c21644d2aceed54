import { useInfiniteQuery, useQueries } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Extent } from '../api';
import { BLOCK, changesIn, RETRY_MS } from './changes';

const SEARCHED_AT_ONCE = 10_000;
const ENOUGH_MATCHES = 200;
const SOON_MS = 100;

/**
 * Searches the whole history, and goes on finding changes as they are made. The newest entries are
 * searched in small blocks, so that a new entry costs one short request.
 */
export function useSearch(board: string, q: string, { first, last }: Extent) {
  const recentFrom = Math.max(0, Math.floor(last / BLOCK) - 1) * BLOCK;
  const [start, setStart] = useState({ q, recentFrom });
  if (start.q !== q) setStart({ q, recentFrom });
  const recent = useRecentMatches(board, start.q, start.recentFrom, last);
  const older = useOlderMatches(board, start.q, first, start.recentFrom - 1);

  const pages = [...older.pages, ...recent.pages];
  const found = pages.flatMap((page) => page.changes);
  const error = older.error ?? recent.error;
  const notes = [
    ...(error ? [error.message] : []),
    ...(found.length > ENOUGH_MATCHES ? [`These are the newest ${ENOUGH_MATCHES} matches.`] : []),
    ...pages.flatMap((page) => page.damage),
  ];
  return {
    changes: found.slice(-ENOUGH_MATCHES),
    notes,
    isSearching: older.isSearching || recent.isSearching,
  };
}

function useRecentMatches(board: string, q: string, start: number, last: number) {
  const length = q === '' ? 0 : Math.floor((last - start) / BLOCK) + 1;
  const blocks = useQueries({
    queries: Array.from({ length }, (_, index) => {
      const from = start + index * BLOCK;
      const to = Math.min(last, from + BLOCK - 1);
      return {
        queryKey: ['recent matches', board, q, from],
        queryFn: () => changesIn(board, from, to, q),
        refetchInterval: ({ state }: { state: { error: unknown; data?: { to: number } } }) =>
          state.error ? RETRY_MS : state.data?.to !== to && SOON_MS,
        refetchOnWindowFocus: false,
        gcTime: 0,
      };
    }),
  });
  return {
    pages: blocks.flatMap((block) => block.data ?? []),
    error: blocks.find((block) => block.error)?.error,
    isSearching: blocks.some((block) => block.isPending),
  };
}

/** Goes backwards, until the history ends or enough is found. */
function useOlderMatches(board: string, q: string, first: number, end: number) {
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ['older matches', board, q, end],
    enabled: q !== '' && end > first,
    initialPageParam: end,
    queryFn: ({ pageParam: to }) => changesIn(board, Math.max(0, to - SEARCHED_AT_ONCE + 1), to, q),
    getNextPageParam: ({ from }) => (from > first ? from - 1 : undefined),
    refetchInterval: ({ state }) => (state.error ? RETRY_MS : false),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const pages = data?.pages.toReversed() ?? [];
  const found = pages.reduce((sum, page) => sum + page.changes.length, 0);
  const wantsMore = hasNextPage && !error && found <= ENOUGH_MATCHES;
  useEffect(() => {
    if (wantsMore && !isFetching) fetchNextPage();
  }, [wantsMore, isFetching, fetchNextPage]);
  return { pages, error, isSearching: isFetching || wantsMore };
}
