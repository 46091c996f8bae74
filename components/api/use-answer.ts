import { keepPreviousData, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import type { OutputOf, QuestionName } from '@/lib/answers/shapes/questions';
import { ask, type Input } from './ask';

export function answerQuery<Q extends QuestionName>(
  question: Q,
  input: Input<Q>,
): UseQueryOptions<OutputOf<Q>> {
  return { queryKey: ['answer', question, input], queryFn: ({ signal }) => ask(question, input, signal) };
}

interface Options {
  enabled?: boolean;
  /** Go on showing the last answer while the next one loads. */
  keepLast?: boolean;
}

export function useAnswer<Q extends QuestionName>(
  question: Q,
  input: Input<Q>,
  { enabled = true, keepLast = false }: Options = {},
): UseQueryResult<OutputOf<Q>> {
  return useQuery({
    ...answerQuery(question, input),
    enabled,
    placeholderData: keepLast ? keepPreviousData : undefined,
  });
}
