import {
  keepPreviousData,
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import { parseAsInteger, useQueryState } from 'nuqs';
import { useCallback } from 'react';
import { operate } from '@/components/api/operate';
import type { OperationOutput } from '@/lib/answers/shapes/operations';
import type { REPLAY_OPERATIONS } from '@/lib/answers/shapes/replay';

type Name = keyof typeof REPLAY_OPERATIONS;

const KEY = 'sync-tab';
export const PAGE_SIZE = 10;

/** Nothing is asked on a timer unless `every` says so, since that would keep a warehouse awake. */
export function useSyncAnswer<Asked extends Name>(
  name: Asked,
  input: object = {},
  every?: (answer: OperationOutput<Asked> | undefined) => number | false,
): UseQueryResult<OperationOutput<Asked>> {
  return useQuery<OperationOutput<Asked>>({
    queryKey: [KEY, name, input],
    queryFn: ({ signal }) => operate(name, input, signal),
    staleTime: 0,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => every?.(state.data) ?? false,
  });
}

export function useRefresh(): () => Promise<void> {
  const client = useQueryClient();
  return useCallback(() => client.invalidateQueries({ queryKey: [KEY] }), [client]);
}

export function useSyncChange<Asked extends Name>(
  name: Asked,
): UseMutationResult<OperationOutput<Asked>, Error, object> {
  const refresh = useRefresh();
  return useMutation({
    mutationFn: (input: object) => operate(name, input),
    onSettled: () => void refresh(),
  });
}

export interface Paging {
  /** From 1. */
  page: number;
  onChange: (page: number) => void;
  range: { limit: number; offset: number };
}

/** Kept in the URL, under `key`. */
export function usePaging(key: string): Paging {
  const [asked, setPage] = useQueryState(key, parseAsInteger.withDefault(1));
  const page = Math.max(asked, 1);
  return {
    page,
    onChange: (to) => void setPage(to),
    range: { limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE },
  };
}
