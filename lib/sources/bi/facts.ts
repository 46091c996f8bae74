/** What is stored of a model or workbook: its datasets, the process that fills them, and its consumers. */
import type { Derivation, DerivedColumn } from '@/lib/model/derivation';
import type { Facts, Flow } from '@/lib/model/facts';
import { foldCase, nodeKey } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { dashboardFacts } from '@/lib/sources/lakeview/facts';
import { definitionWrite } from '@/lib/sources/source';
import { distinctFlows, flowsOf } from '@/lib/sources/sql/flows';
import { storable } from '@/lib/sources/sql/secrets';
import type { ColumnName } from '@/lib/sql-lineage/lineage';
import type { Allowance } from './allowance';
import { columnKey, Following } from './follow';
import type { Trail } from './trail';

export interface Field {
  name: string;
  type?: string;
  comment?: string;
  /** Of a measure or calculated field, as written. */
  formula?: string;
  trail: Trail;
}

/** A table of a model, or a data source of a workbook. */
export interface Dataset {
  name: string;
  /** How messages call it. */
  title: string;
  comment?: string;
  /** It asks its source at every use, and keeps no rows. */
  isLive: boolean;
  fields: Field[];
  rows: Trail;
}

export interface DerivedDataset extends Dataset {
  derivation: Derivation;
  unresolved: Set<string>;
}

export interface Consumer {
  name: string;
  label: string;
  derivation: Derivation;
}

export interface Publication {
  /** What fills its datasets. A report has none. */
  process?: { name: string; label: string };
  datasets: DerivedDataset[];
  consumers: Consumer[];
  /** What was not read, and is no gap of any one dataset. */
  remarks?: string[];
}

export const withoutSecretsIn = (derivation: Derivation): Derivation =>
  JSON.parse(storable(derivation)) as Derivation;

/** No edge leads from a column to its own table, so such a use is put down to the columns that fill it. */
function usesFromOutside(
  name: string,
  { columns, uses }: Derivation,
  allowance: Allowance,
): Derivation['uses'] {
  const own = new Map(columns.map((each) => [columnKey({ dataset: name, column: each.name }), each]));
  const keyOf = (use: Derivation['uses'][number]): string => `${columnKey(use)}\0${use.use}`;
  const inner = columns.flatMap((column) => column.uses).filter((use) => own.has(columnKey(use)));
  const found = new Map([...uses, ...inner].map((use) => [keyOf(use), use]));
  for (const use of found.values()) {
    for (const { dataset, column } of own.get(columnKey(use))?.sources ?? []) {
      const further = { dataset, column, use: use.use };
      allowance.spend();
      found.set(keyOf(further), further);
    }
  }
  return [...found.values()].filter((use) => !own.has(columnKey(use)));
}

/**
 * `keysOf` gives the columns by which another dataset's rows are found. They stand for one that is only counted or
 * filtered by, since a `table` edge would say that its values may flow.
 */
export function derived(
  dataset: Dataset,
  allowance: Allowance,
  keysOf: (dataset: string) => ColumnName[] = () => [],
): DerivedDataset {
  const following = new Following(allowance);
  const { uses } = following.ends(dataset.rows);
  const columns = dataset.fields.map(({ name, trail }): DerivedColumn => {
    return { name, ...following.ends(trail), steps: following.stepsOf(trail) };
  });
  following.reads.delete(nodeKey(dataset.name));
  const byRowsOnly = new Map(following.reads);
  for (const each of [...uses, ...columns.flatMap((column) => [...column.sources, ...column.uses])]) {
    following.idle.delete(columnKey(each));
    byRowsOnly.delete(nodeKey(each.dataset));
  }
  for (const key of [...byRowsOnly.values()].flatMap(keysOf)) uses.push({ ...key, use: 'join' });
  const derivation: Derivation = {
    columns,
    steps: following.steps,
    uses,
    idle: [...following.idle.values()],
    reads: [...following.reads.values()],
    gaps: [...following.gaps],
  };
  derivation.uses = usesFromOutside(dataset.name, derivation, allowance);
  return { ...dataset, derivation: withoutSecretsIn(derivation), unresolved: following.unresolved };
}

function flowsInto({ name, derivation, unresolved }: DerivedDataset, process: string): Flow[] {
  const flows = flowsOf(name, derivation);
  const explained = new Set(
    flows.flatMap(({ source, sourceColumn }) => (sourceColumn ? nodeKey(source ?? '') : [])),
  );
  const says = ({ kind, source, sourceColumn, targetColumn }: Flow): boolean => {
    const key = nodeKey(source ?? '');
    // A gap in one formula casts no doubt on the other tables that the dataset uses.
    if (kind === 'table') return unresolved.has(key) || !explained.has(key);
    return (
      key !== nodeKey(name) ||
      (kind === 'direct' && foldCase(sourceColumn ?? '') !== foldCase(targetColumn ?? ''))
    );
  };
  // A refresh fails without a column that a step only retypes or removes.
  const needs = (derivation.idle ?? []).map(({ dataset, column }): Flow => {
    return {
      kind: 'read',
      source: dataset,
      sourceColumn: column,
      target: process,
      targetColumn: null,
      transform: null,
    };
  });
  return [...distinctFlows(flows.filter(says)), ...needs];
}

export function factsOf({ process, datasets, consumers }: Publication, at: Instant): Facts {
  const facts = dashboardFacts(
    consumers.map((consumer) => ({ ...consumer, fingerprint: '' })),
    at,
    0,
  );
  if (!process) return facts;
  const flows = datasets.flatMap((dataset) => flowsInto(dataset, process.name));
  facts.writes.push(definitionWrite(process.name, flows, at));
  facts.attributes.push({ node: process.name, name: 'label', value: process.label, at });
  for (const { name: node, isLive, comment, fields } of datasets) {
    facts.attributes.push(
      { node, name: 'kind', value: isLive ? 'outside_view' : 'outside_table', at },
      { node, name: 'comment', value: comment ?? '', at },
    );
    fields.forEach(({ name: column, type = null, comment = null }, position) =>
      facts.columns.push({ dataset: node, column, position, type, comment, at }),
    );
  }
  return facts;
}

export function unreadIn({ datasets, consumers, remarks = [] }: Publication): string[] {
  return [
    ...remarks,
    ...datasets.flatMap(({ title, derivation }) => derivation.gaps.map((gap) => `${title}: ${gap}`)),
    ...new Set(consumers.flatMap(({ derivation }) => derivation.gaps)),
  ];
}
