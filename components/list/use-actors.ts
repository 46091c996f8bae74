import { useQueries, type UseQueryResult } from '@tanstack/react-query';
import { answerQuery } from '@/components/api/use-answer';
import { PAGE_SIZE, tracePage } from '@/components/explorer/use-traces';
import type { View } from '@/components/explorer/use-view';
import type { NodeRef } from '@/lib/answers/shapes/common';
import type { Trace } from '@/lib/answers/shapes/trace';

interface Actors {
  processes: NodeRef[];
  consumers: NodeRef[];
  complete: boolean;
}

function merge(answers: UseQueryResult<Trace>[]): Actors {
  const distinct = (list: 'processes' | 'consumers'): NodeRef[] =>
    [
      ...new Map(answers.flatMap(({ data }) => data?.[list] ?? []).map((node) => [node.name, node])).values(),
    ].sort((a, b) => a.label.localeCompare(b.label));
  return {
    processes: distinct('processes'),
    consumers: distinct('consumers'),
    complete: answers.every(({ data }) => data),
  };
}

/** All the processes and consumers of the view's traces. One that is on both sides counts once. */
export function useActors(view: View, traces: Trace[]): Actors {
  return useQueries({
    combine: merge,
    queries: traces.map((trace) => {
      const firstPage = tracePage(view, trace.direction);
      const limit = Math.max(trace.total_processes, trace.total_consumers);
      // Where the first page has too few, ask for them all and skip the nodes.
      return answerQuery(
        'trace',
        limit > PAGE_SIZE ? { ...firstPage, limit, offset: trace.matched } : firstPage,
      );
    }),
  });
}
