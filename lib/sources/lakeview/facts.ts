import type { Derivation } from '@/lib/model/derivation';
import { noFacts, type Facts, type Flow } from '@/lib/model/facts';
import { foldCase, nodeKey } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { definitionWrite } from '@/lib/sources/source';
import { derivedFlow } from '@/lib/sources/sql/flows';

/** One version of a dashboard, which replaces all that was said of it by a file or by the API. */
export interface DashboardVersion {
  name: string;
  label: string;
  derivation: Derivation;
  /** What a sync needs to tell whether it has changed. Empty for a file, and once the API no longer lists it. */
  fingerprint: string;
}

export const NO_METRICS: Derivation = { columns: [], steps: [], uses: [], reads: [], gaps: [], widgets: [] };

/** A value's way to a metric is a read with the metric as its target. Any other column that it needs is a plain read. */
function readsOf(target: string, { columns, widgets = [] }: Derivation): Flow[] {
  const read = { kind: 'read', target, targetColumn: null, transform: null } as const;
  const flows: Flow[] = columns.flatMap(({ name, sources }) =>
    sources.map(({ dataset, column, transform }) => {
      return { ...read, source: dataset, sourceColumn: column, targetColumn: name, transform };
    }),
  );
  const keyOf = (dataset: string | null, column: string | null): string =>
    `${nodeKey(dataset ?? '')}\0${foldCase(column ?? '')}`;
  const seen = new Set(flows.map(({ source, sourceColumn }) => keyOf(source, sourceColumn)));
  const needed = [
    ...columns.flatMap(({ uses }) => uses),
    ...widgets.flatMap(({ uses, named }) => [...uses, ...named]),
  ];
  for (const { dataset, column } of needed) {
    if (!seen.has(keyOf(dataset, column))) flows.push({ ...read, source: dataset, sourceColumn: column });
    seen.add(keyOf(dataset, column));
  }
  const withColumns = new Set(flows.map(({ source }) => nodeKey(source ?? '')));
  for (const source of new Set(widgets.flatMap(({ reads }) => reads)))
    if (!withColumns.has(nodeKey(source))) flows.push({ ...read, source, sourceColumn: null });
  return flows;
}

/** `revision` orders the versions of one time. */
export function dashboardFacts(versions: DashboardVersion[], at: Instant, revision: number): Facts {
  return {
    ...noFacts(),
    writes: versions.map(({ name, derivation }) => ({
      ...definitionWrite(name, [...readsOf(name, derivation), derivedFlow(name, derivation)], at),
      revision,
    })),
    // So that a metric without a source column, such as a count of rows, has a name too.
    columns: versions.flatMap(({ name: dataset, derivation }) =>
      derivation.columns.map(({ name }, position) => {
        return { dataset, column: name, position, type: null, comment: null, at };
      }),
    ),
    attributes: versions.flatMap(({ name: node, label, fingerprint }) => [
      { node, name: 'definition', value: fingerprint, at },
      ...(label === '' ? [] : [{ node, name: 'label' as const, value: label, at }]),
    ]),
  };
}
