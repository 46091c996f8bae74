import { useMutation, type UseMutationResult, useQueryClient } from '@tanstack/react-query';
import type { DeclarationChanged } from '@/lib/answers/shapes/declared';

export type OnChanged = (changed: DeclarationChanged) => void;

/** Answers are asked again after a refusal too, which may be for a change that someone else has made. */
export function useDeclarationChange<Input>(
  change: (input: Input) => Promise<DeclarationChanged>,
  onChanged: OnChanged,
): UseMutationResult<DeclarationChanged, Error, Input> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    async onSettled(changed) {
      await client.invalidateQueries({ queryKey: ['answer'] });
      if (changed) onChanged(changed);
    },
  });
}
