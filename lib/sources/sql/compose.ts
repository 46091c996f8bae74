import type { Derivation, DerivationStep, DerivedColumn } from '@/lib/model/derivation';
import { foldCase, nodeKey } from '@/lib/model/names';

type Source = DerivedColumn['sources'][number];
type Use = Derivation['uses'][number];
type ColumnName = DerivationStep['columns'][number];

/** Along one route the strongest change counts; among routes, the weakest. */
const STRENGTHS: Source['transform'][] = ['copied', 'transformed', 'aggregated', 'masked', 'counted'];

const strengthOf = ({ transform }: Source): number => STRENGTHS.indexOf(transform);
const keyOf = ({ dataset, column }: ColumnName): string => `${nodeKey(dataset)}\0${foldCase(column)}`;

function distinctBy<Item>(items: Item[], key: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [key(item), item])).values()];
}

/** What `outer` makes its columns from, where `dataset` only stands for the rows that `inner` gives. */
export function through(outer: Derivation, dataset: string, inner: Derivation, within?: string): Derivation {
  const standsIn = (name: string): boolean => nodeKey(name) === nodeKey(dataset);
  if (!outer.reads.some(standsIn)) return outer;
  const given = new Map(inner.columns.map((column) => [foldCase(column.name), column]));
  const gaps = new Set([...outer.gaps, ...inner.gaps]);
  const own = <Name extends ColumnName>(names: Name[]): Name[] =>
    names.filter((name) => !standsIn(name.dataset));
  const behind = (name: ColumnName): DerivedColumn[] => {
    const column = standsIn(name.dataset) ? given.get(foldCase(name.column)) : undefined;
    if (!column && standsIn(name.dataset))
      gaps.add(`It is not known where the column ${name.column} comes from.`);
    return column ? [column] : [];
  };
  const moved = (steps: number[]): number[] => steps.map((step) => outer.steps.length + step);
  const usesOf = (uses: Use[], more: Use[]): Use[] => {
    const passed = uses.flatMap((name) =>
      behind(name)
        .flatMap((column) => [...column.sources, ...column.uses])
        .map(({ dataset, column }) => ({ dataset, column, use: name.use })),
    );
    return distinctBy([...own(uses), ...passed, ...more], (each) => each.use + keyOf(each));
  };
  const chained = (late: Source, early: Source): Source => ({
    ...early,
    transform: strengthOf(late) > strengthOf(early) ? late.transform : early.transform,
    ...(late.opaque && { opaque: true }),
  });
  const columns = outer.columns.map((column): DerivedColumn => {
    const feeding = column.sources.flatMap(behind);
    const routes = column.sources.flatMap((late) =>
      standsIn(late.dataset)
        ? behind(late).flatMap(({ sources }) => sources.map((early) => chained(late, early)))
        : [late],
    );
    return {
      ...column,
      sources: distinctBy(
        routes.sort((first, second) => strengthOf(second) - strengthOf(first)),
        keyOf,
      ),
      uses: usesOf(
        column.uses,
        feeding.flatMap(({ uses }) => uses),
      ),
      steps: column.steps.length > 0 ? column.steps : moved(feeding.flatMap(({ steps }) => steps)),
    };
  });
  const steps = outer.steps.map((step): DerivationStep => {
    const feeding = step.columns.flatMap(behind);
    const copied = feeding.flatMap(({ steps, sources }) => (steps.length > 0 ? [] : sources));
    return {
      ...step,
      steps: [...step.steps, ...moved(feeding.flatMap(({ steps }) => steps))],
      columns: [...own(step.columns), ...copied.map(({ dataset, column }) => ({ dataset, column }))],
    };
  });
  const uses = usesOf(outer.uses, inner.uses);
  const idle = [...own(outer.idle ?? []), ...(inner.idle ?? [])];
  return {
    ...outer,
    columns,
    steps: [
      ...steps,
      ...inner.steps.map((step) => ({ ...step, within: step.within ?? within, steps: moved(step.steps) })),
    ],
    uses,
    idle: idle.length > 0 ? idle : undefined,
    reads: distinctBy([...outer.reads.filter((name) => !standsIn(name)), ...inner.reads], nodeKey),
    gaps: [...gaps],
  };
}
