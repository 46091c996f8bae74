/** How a column's derivation has moved from the one that was decided on. */
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Transform } from '@/lib/model/kinds';
import { foldCase } from '@/lib/model/names';
import { eachInWorker } from '@/lib/sql-reader/pool';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Fingerprint, Subject } from './fingerprints';
import type { LineageGraph } from './lineage-graph';

const TABLES_PER_TRIP = 500;
const COMPARISONS_KEPT = 50_000;

/** Ids are canonical. */
export type Drift =
  | { kind: 'source_added' | 'source_removed'; column: number; transform: Transform | null }
  | { kind: 'hop_added' | 'hop_removed'; node: number }
  | { kind: 'expression_changed' };

export interface Compared extends Subject {
  was: Fingerprint;
  now: Fingerprint;
}

function lacking<Item>(all: Item[], others: Item[]): Item[] {
  const byText = new Map(all.map((item) => [String(item), item]));
  for (const item of others) byText.delete(String(item));
  return [...byText.values()];
}

function flowDrift({ nodes, twins }: LineageGraph, { node, id, was, now }: Compared): Drift[] {
  // What an alias has made a loop is no source.
  const [before, after] = [was, now].map(({ sources, hops }) => ({
    sources: sources
      .map(([column, transform]) => [twins.canonical(column), transform] as const)
      .filter(([column]) => column !== id),
    hops: hops.map((hop) => nodes.canonical[hop]).filter((hop) => hop !== node),
  }));
  const only = (first: typeof before, second: typeof before, how: 'added' | 'removed'): Drift[] => [
    ...lacking(first.sources, second.sources).map(([column, transform]): Drift => ({
      kind: `source_${how}`,
      column,
      transform,
    })),
    ...lacking(first.hops, second.hops).map((hop): Drift => ({ kind: `hop_${how}`, node: hop })),
  ];
  return [...only(after, before, 'added'), ...only(before, after, 'removed')];
}

const bodyRow = z.object({ link_id: z.number(), body: z.string() });
const keyOf = ({ was, now }: Compared): string => `${was.sql} ${now.sql}`;

/** The case-folded names of the columns that each table now computes in another way from the same sources. */
async function rewrittenIn(tables: Compared[], store: Reader): Promise<Set<string>[]> {
  const linksOf = ({ was, now }: Compared): number[] => [...was.sql, ...now.sql];
  const links = [...new Set(tables.flatMap(linksOf))].join();
  const rows = await queryAll(store, statement('queries/derivations'), { links }, bodyRow);
  const bodies = new Map(rows.map(({ link_id, body }) => [link_id, body]));
  const found = await eachInWorker(
    'contestedVersions',
    tables.map((table) => [linksOf(table).flatMap((link) => bodies.get(link) ?? [])]),
  );
  return tables.map(({ was }, place) => {
    const [before, after] = [found[place].slice(0, was.sql.length), found[place].slice(was.sql.length)].map(
      (side) => side.flat().map(({ column, digest }) => [foldCase(column), digest]),
    );
    return new Set([...lacking(before, after), ...lacking(after, before)].map(([column]) => column));
  });
}

/** Links never change, so neither does a comparison of them. */
const comparisons = new WeakMap<LineageGraph, LRUCache<string, Set<string>>>();

/** One list for each column, empty where nothing has moved. SQL is read only for tables that have had new SQL. */
export async function driftOf(lineage: LineageGraph, all: Compared[], store: Reader): Promise<Drift[][]> {
  const kept = comparisons.get(lineage) ?? new LRUCache<string, Set<string>>({ max: COMPARISONS_KEPT });
  comparisons.set(lineage, kept);
  const restated = all.filter(({ was, now }) => String(was.sql) !== String(now.sql));
  const rewritten = new Map(restated.map((each) => [keyOf(each), kept.get(keyOf(each))]));
  const unread = [...new Map(restated.map((each) => [keyOf(each), each])).values()].filter(
    (each) => !rewritten.get(keyOf(each)),
  );
  for (let start = 0; start < unread.length; start += TABLES_PER_TRIP) {
    const some = unread.slice(start, start + TABLES_PER_TRIP);
    for (const [place, columns] of (await rewrittenIn(some, store)).entries()) {
      rewritten.set(keyOf(some[place]), columns);
      kept.set(keyOf(some[place]), columns);
    }
  }
  return all.map((each) => {
    const names = rewritten.get(keyOf(each));
    const ids = each.id === undefined ? [] : lineage.twins.of(each.id);
    const isRewritten = ids.some((id) => names?.has(lineage.columns.key(id)));
    return [...flowDrift(lineage, each), ...(isRewritten ? [{ kind: 'expression_changed' as const }] : [])];
  });
}
