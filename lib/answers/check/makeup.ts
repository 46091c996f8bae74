/** How live tables are made today. It stands in for the schemas and types that are not stored. */
import type { Asking } from '@/lib/answers/asking';
import { readColumnPairs } from '@/lib/answers/column-pairs';
import { derivationSpans, readDerivations, seesAllIn } from '@/lib/answers/derivations';
import type { Derivation } from '@/lib/model/derivation';
import { addTo, groupBy } from '@/lib/model/multimap';
import { foldCase, isCatalogName } from '@/lib/model/names';
import type { LiveTable } from './live-tables';
import type { ProposedChange } from './read-change';
import { isDefinition, newNameOf } from './statement';

export interface Makeup {
  /** The datasets that it is filled from. */
  feeders: Set<number>;
  /** The columns whose values flow into one of its own. */
  sourcesOf(column: string): number[];
  /** The tables of those, without any path. */
  sourceTablesOf(column: string): number[];
  /** What each stored statement that names a column casts it to, or '' where it does not. */
  castsOf(column: string): string[];
  /** The stored SQL that fills it. It is read only where a schema or a type is lacking. */
  stated: Derivation[];
}

/** Of the live tables that the change defines anew. */
export async function readMakeups(
  question: Asking,
  { statements, tables }: ProposedChange,
): Promise<Map<LiveTable | undefined, Makeup>> {
  const { moment, lineage } = question;
  const { nodes, columns } = lineage;
  const defined = new Set<LiveTable>();
  const vague = new Set<number>();
  for (const statement of statements) {
    const name = isDefinition(statement) ? statement.table : newNameOf(statement);
    const live = name === undefined ? undefined : tables.named(name);
    if (!live || live.isGone) continue;
    defined.add(live);
    if (!statement.allColumns || live.columns.some(({ type }) => !type)) vague.add(live.node);
  }
  const inflows = new Map([...defined].map((live) => [live, moment.linksAt(live.node, 'up')]));
  const direct = [...inflows.values()].flat().filter((link) => moment.links.kind(link) === 'direct');
  const [pairs, derivations] = await Promise.all([
    readColumnPairs(lineage.store, direct),
    vague.size === 0 ? [] : readDerivations(lineage, derivationSpans(question, vague)),
  ]);
  const sources = new Map<number, number[]>();
  for (const [source, target] of [...pairs.values()].flat()) addTo(sources, target, source);
  // Or a guess at a hidden name could be tested against the stored text.
  const seen = derivations.filter((each) => seesAllIn(lineage, each));
  const byTarget = groupBy(seen, ({ target }) => target);

  function makeupOf(live: LiveTable, links: number[]): Makeup {
    const stated = byTarget.get(live.node)?.map(({ derivation }) => derivation) ?? [];
    const named = groupBy(
      stated.flatMap((each) => each.columns),
      ({ name }) => foldCase(name),
    );
    const sourcesOf = (column: string): number[] => live.idsOf(column).flatMap((id) => sources.get(id) ?? []);
    return {
      feeders: new Set(links.map((link) => moment.source(link))),
      sourcesOf,
      sourceTablesOf: (column) =>
        sourcesOf(column)
          .map((id) => nodes.canonical[columns.datasetOf[id]])
          .filter((node) => !nodes.isShown(node) || isCatalogName(nodes.key(node))),
      castsOf: (column) => named.get(foldCase(column))?.map(({ type = '' }) => type) ?? [],
      stated,
    };
  }
  return new Map([...inflows].map(([live, links]) => [live, makeupOf(live, links)]));
}
