/** The rules that docs/root-cause.md outlines, by fixed points over lists of edges. */
import { CONNECTIONS, STANDINGS } from '@/lib/answers/shapes/cause';
import type { Edge } from '@/lib/answers/shapes/edges';

export interface Happening {
  dataset: string;
  column: string | null;
  isChange: boolean;
  earliest: number;
  began: number;
  ended: number | null;
}

/** The surest connection of each `dataset#column` and `dataset`, and the edges that were followed. */
export function naiveUpstream(edges: Edge[], columns: string[], root: string) {
  const reached = new Map<string, string>();
  const followed = new Set<Edge>();
  let connection = 'value';
  function reach(dataset: string, column: string | null) {
    for (const name of [
      dataset,
      ...(column === null ? columns : [column]).map((each) => `${dataset}#${each}`),
    ])
      if (!reached.has(name)) reached.set(name, connection);
  }
  const follow = (edge: Edge, column = edge.source_column) => {
    followed.add(edge);
    reach(edge.source_dataset, column);
  };
  const [dataset, column = null] = root.split('#');
  reach(dataset, column);

  for (connection of ['value', 'rows', 'possible']) {
    if (connection === 'possible') {
      const direct = edges.filter(({ kind }) => kind === 'direct');
      const fed = direct.filter((edge) => followed.has(edge)).map((edge) => edge.target_dataset);
      const guessed = direct.filter(
        ({ source_dataset: source, target_dataset: target }) =>
          source !== target && reached.has(target) && !fed.includes(target),
      );
      for (const edge of guessed) follow(edge, null);
    }
    for (let size = -1; size < reached.size + followed.size;) {
      size = reached.size + followed.size;
      for (const edge of edges) {
        const target =
          edge.kind === 'direct' ? `${edge.target_dataset}#${edge.target_column}` : edge.target_dataset;
        const needs = edge.source_column === null ? 2 : edge.kind === 'indirect' ? 1 : 0;
        if (reached.has(target) && needs <= CONNECTIONS.indexOf(connection as never)) follow(edge);
      }
    }
  }
  return { reached, followed: [...followed] };
}

export function leadsTo(edges: Edge[], from: string, to: string): boolean {
  const met = new Set([from]);
  for (const dataset of met)
    for (const edge of edges) if (edge.source_dataset === dataset) met.add(edge.target_dataset);
  return met.has(to);
}

type Placed = Happening & { standing: string; connection: string };

/** In order of rank, each with the cause that it is a symptom of. */
export function naiveRanking(suspects: Placed[], followed: Edge[], period: number) {
  const byTime = (a: Placed, b: Placed) => a.earliest - b.earliest || Number(b.isChange) - Number(a.isChange);
  const inTime = (a: Placed, b: Placed) =>
    byTime(a, b) || a.dataset.localeCompare(b.dataset) || (a.column ?? '').localeCompare(b.column ?? '');
  function explains(a: Placed, b: Placed) {
    if ((a.standing === 'healed') !== (b.standing === 'healed') || (b.isChange && !a.isChange)) return false;
    if (a.standing === 'chronic' && b.standing === 'fresh' && b.began >= a.began + period) return false;
    if (!leadsTo(followed, a.dataset, b.dataset)) return false;
    return leadsTo(followed, b.dataset, a.dataset) ? byTime(a, b) < 0 : a.earliest <= b.began;
  }
  const causes = new Map<Placed, Placed | undefined>();
  function causeOf(effect: Placed): Placed | undefined {
    if (!causes.has(effect)) {
      const explaining = suspects.filter((each) => explains(each, effect) && !causeOf(each));
      causes.set(effect, explaining.sort(inTime).at(-1));
    }
    return causes.get(effect);
  }
  const symptoms = (cause: Placed) => suspects.filter((each) => causeOf(each) === cause).length;
  const tier = (one: Placed) =>
    suspects.some((each) => each.standing === 'fresh' && causeOf(each) === one)
      ? 0
      : STANDINGS.indexOf(one.standing as never);
  return suspects
    .toSorted(
      (a, b) =>
        tier(a) - tier(b) ||
        Number(!!causeOf(a)) - Number(!!causeOf(b)) ||
        symptoms(b) - symptoms(a) ||
        CONNECTIONS.indexOf(a.connection as never) - CONNECTIONS.indexOf(b.connection as never) ||
        inTime(a, b),
    )
    .map((suspect) => ({ ...suspect, cause: causeOf(suspect) }));
}
