import { useMutation, type UseMutationResult, useQueryClient } from '@tanstack/react-query';
import { operate } from '@/components/api/operate';
import type { OperationOutput } from '@/lib/answers/shapes/operations';

export const TOKENS_KEY = ['tokens'];

export function useTokenChange<Name extends 'issue-token' | 'revoke-token'>(
  name: Name,
): UseMutationResult<OperationOutput<Name>, Error, object> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input: object) => operate(name, input),
    onSuccess: () => void client.invalidateQueries({ queryKey: TOKENS_KEY }),
    // A new token stays in memory no longer than on screen.
    gcTime: 0,
  });
}
