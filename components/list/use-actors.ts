import { useQueries } from '@tanstack/react-query';
import { allOf, answerQuery, type Awaitable } from '@/components/api/use-answer';
import { PAGE_SIZE, tracePage } from '@/components/view/use-traces';
import type { View } from '@/components/view/use-view';
import { isHidden } from '@/components/wording/hidden';
import type { NodeRef } from '@/lib/answers/shapes/common';
import type { Trace } from '@/lib/answers/shapes/trace';

type Actors = Pick<Trace, 'processes' | 'consumers'>;

function distinct(nodes: NodeRef[]): NodeRef[] {
  return [...new Map(nodes.map((node) => [node.name, node])).values()].sort(
    (a, b) => Number(isHidden(a.name)) - Number(isHidden(b.name)) || a.label.localeCompare(b.label),
  );
}

function merge(answers: Awaitable<Trace>[]): Awaitable<Actors> {
  const { data, ...progress } = allOf(answers);
  return {
    ...progress,
    data: data && {
      processes: distinct(data.flatMap((trace) => trace.processes)),
      consumers: distinct(data.flatMap((trace) => trace.consumers)),
    },
  };
}

/** All the processes and consumers of the view's traces. One that is on both sides counts once. */
export function useActors(view: View, traces: Trace[]): Awaitable<Actors> {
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
