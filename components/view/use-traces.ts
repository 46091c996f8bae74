import { useQueries } from '@tanstack/react-query';
import { allOf, answerQuery, type Awaitable, type PageInput } from '@/components/api/use-answer';
import type { Trace } from '@/lib/answers/shapes/trace';
import type { Direction } from '@/lib/model/kinds';
import type { View } from './use-view';

export const PAGE_SIZE = 200;

/** One page of the list. With the defaults it is also the answer that heads the view, which saves a walk. */
export function tracePage(
  view: View,
  direction: Direction,
  page = 0,
  sort: View['sort'] = 'depth',
  filter = '',
): PageInput<'trace'> {
  return {
    ...view.walk,
    direction,
    sort,
    filter: filter || null,
    limit: PAGE_SIZE,
    offset: page * PAGE_SIZE,
  };
}

/** The answer for each direction of the view, once all are there. */
export function useTraces(view: View): Awaitable<Trace[]> {
  const queries = view.directions.map((direction) => answerQuery('trace', tracePage(view, direction)));
  return allOf(useQueries({ queries }));
}
