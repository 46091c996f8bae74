import { z } from 'zod';
import { TRANSFORMS } from '@/lib/model/kinds';
import { addTo } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import { idLists, queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Moment } from '@/lib/graph/moment';
import type { LineageGraph } from './lineage-graph';

const transform = z.enum(TRANSFORMS).nullable();

/** How a column is derived. It holds ids as they were stated, so that aliases can apply on comparing. */
export const fingerprint = z.object({
  /** Its direct sources. */
  sources: z.array(z.tuple([z.number(), transform])),
  /** The datasets that flow into its table by columns unknown. */
  hops: z.array(z.number()),
  /** The links of its table's derivations, which hold its SQL expression. */
  sql: z.array(z.number()),
});
export type Fingerprint = z.infer<typeof fingerprint>;

const edgeRow = z.object({
  link_id: z.number(),
  source_column: z.number(),
  target_column: z.number(),
  transform,
});

/** Both ids are canonical. A column that no source has listed or linked has no id. */
export interface Subject {
  node: number;
  id: number | undefined;
}

const distinct = (ids: number[] = []): number[] => [...new Set(ids)].sort((a, b) => a - b);

/** One for each of the columns, in their order. */
export async function fingerprintsOf(
  { twins, timeline }: LineageGraph,
  subjects: Subject[],
  moment: Moment,
  at: Instant,
  store: Reader,
): Promise<Fingerprint[]> {
  const { links, holds, version } = moment;
  const sources = new Map<number, Fingerprint['sources']>();
  for (const targets of idLists(subjects.flatMap(({ id }) => (id === undefined ? [] : twins.of(id))))) {
    const edges = await queryAll(
      store,
      statement('queries/personal/edges-into'),
      { targets, version },
      edgeRow,
    );
    for (const { link_id, source_column, target_column, transform } of edges) {
      if (holds[link_id] && links.kind(link_id) === 'direct')
        addTo(sources, twins.canonical(target_column), [source_column, transform]);
    }
  }

  const tables = new Set(subjects.map(({ node }) => node));
  const [hops, sql] = [new Map<number, number[]>(), new Map<number, number[]>()];
  for (const link of moment.withoutColumns.link) {
    if (links.kind(link) === 'table' && tables.has(moment.target(link)))
      addTo(hops, moment.target(link), links.source[link]);
  }
  for (const span of timeline.derivations.where((link) => tables.has(moment.target(link)))) {
    if (span.valid_from <= at && at < span.valid_to) addTo(sql, moment.target(span.link_id), span.link_id);
  }
  return subjects.map(({ node, id }) => ({
    sources: sources.get(id ?? -1) ?? [],
    hops: distinct(hops.get(node)),
    sql: distinct(sql.get(node)),
  }));
}
