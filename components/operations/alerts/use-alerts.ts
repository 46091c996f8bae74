import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import { operate } from '@/components/api/operate';
import { useAttended } from '@/components/api/use-attended';
import type { ShownAlerts } from '@/lib/answers/shapes/alerts';
import type { OperationOutput } from '@/lib/answers/shapes/operations';

const POLL_MS = 30_000;

/** Alerts change without the store's version moving, so they are polled for themselves, while someone is there. */
export function useAlerts(input: object): UseQueryResult<ShownAlerts> {
  return useQuery({
    queryKey: ['alerts', input],
    queryFn: ({ signal }) => operate('alerts', input, signal),
    staleTime: 0,
    refetchInterval: useAttended() && POLL_MS,
    placeholderData: keepPreviousData,
  });
}

export function useAlertChange<Name extends 'silence' | 'unsilence' | 'test-webhook'>(
  name: Name,
): UseMutationResult<OperationOutput<Name>, Error, object> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input: object) => operate(name, input),
    onSuccess: () => void client.invalidateQueries({ queryKey: ['alerts'] }),
  });
}
