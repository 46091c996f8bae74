import { keepPreviousData, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { ask, type Input, type Output, type Question } from './ask';

export type Answer<Q extends Question> = UseQueryResult<Output<Q>>;

export function answerQuery<Q extends Question>(question: Q, input: Input<Q>): UseQueryOptions<Output<Q>> {
  return { queryKey: ['answer', question, input], queryFn: ({ signal }) => ask(question, input, signal) };
}

interface Options {
  enabled?: boolean;
  /** Go on showing the last answer while the next one loads. */
  keepLast?: boolean;
}

export function useAnswer<Q extends Question>(
  question: Q,
  input: Input<Q>,
  { enabled = true, keepLast = false }: Options = {},
): Answer<Q> {
  return useQuery({
    ...answerQuery(question, input),
    enabled,
    placeholderData: keepLast ? keepPreviousData : undefined,
  });
}
