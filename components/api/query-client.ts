import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { Problem } from '@/lib/model/errors';

/** The server is often on this machine, and answers with no network. */
const networkMode = 'always';

export function isWarehouseStarting(error: Error | null): boolean {
  return error instanceof Problem && error.code === 'warehouse_starting';
}

export function createQueryClient(onSignedOut: () => void): QueryClient {
  const onError = (error: Error): void => {
    if (error instanceof Problem && error.code === 'signed_out') onSignedOut();
  };
  return new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    defaultOptions: {
      queries: {
        // `useLiveAnswers` says when an answer is out of date.
        staleTime: Infinity,
        retry: (_, error) => isWarehouseStarting(error),
        retryDelay: (attempt) => Math.min(500 * 2 ** attempt, 5000),
        networkMode,
      },
      mutations: { networkMode },
    },
  });
}
