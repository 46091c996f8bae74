import { z } from 'zod';
import type { VisibleLineage } from '@/lib/access/gate';
import { readBodies } from '@/lib/answers/derivations';
import { chunksOf } from '@/lib/model/chunks';
import { groupBy } from '@/lib/model/multimap';
import type { ColumnVersion } from '@/lib/sources/sql/expression-digests';
import { eachInWorker } from '@/lib/sql-reader/pool';
import { unpack } from '@/lib/store/packed';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { turnsIn, type Pass } from './expression-turns';
import type { RecordedChange } from './recorded';

const SERIES_PER_STATEMENT = 2000;

const scopeRow = z.object({ scope_id: z.number() });
const passRow = scopeRow.extend({
  process_id: z.number(),
  is_code: z.boolean(),
  replaces: z.boolean(),
  sightings: z.string(),
});
type PassRow = z.infer<typeof passRow>;

/** The derivations of one dataset that can follow each other: those of its statements, of one file, or of a definition. */
interface Series {
  node: number;
  scope: number;
  links: number[];
  /** By link, for the columns that are computed in more than one way. */
  versions?: Map<number, ColumnVersion[]>;
  changes?: RecordedChange[];
}

const inChunks = (all: Series[]): Iterable<Series[]> => chunksOf(all, SERIES_PER_STATEMENT);

/** Only those with several derivations, by a key that changes with any of them. */
function seriesIn({ nodes, timeline: { links, derivations } }: VisibleLineage): Map<string, Series> {
  const { canonical } = nodes;
  const targetOf = (span: number): number => canonical[links.target[derivations.link[span]]];
  const scopeOf = (span: number): number => canonical[derivations.scope[span]];
  const series = new Map<string, Series>();
  for (const spans of groupBy(
    derivations.link.keys(),
    (span) => targetOf(span) * nodes.size + scopeOf(span),
  ).values()) {
    const [node, scope] = [targetOf(spans[0]), scopeOf(spans[0])];
    const own = [...new Set(spans.map((span) => derivations.link[span]))].sort((a, b) => a - b);
    if (own.length > 1 && nodes.role(node) === 'dataset')
      series.set([node, scope, ...own].join(), { node, scope, links: own });
  }
  return series;
}

async function compare(store: Reader, some: Series[]): Promise<void> {
  const bodies = await readBodies(
    store,
    some.flatMap(({ links }) => links),
  );
  const found = await eachInWorker(
    'contestedVersions',
    some.map(({ links }) => [links.flatMap((link) => bodies.get(link) ?? [])]),
  );
  some.forEach((series, place) => {
    const entries = series.links.map((link, at) => [link, found[place][at]] as const);
    series.versions = new Map(entries.filter(([, versions]) => versions.length > 0));
  });
}

/** Rows may hold the derivations of other datasets too, as those of a file do. */
function passesByLink(rows: PassRow[], some: Series[], canonical: Int32Array): Map<Series, Pass[]> {
  const owners = new Map(
    some.flatMap((series) => series.links.map((link) => [`${series.scope} ${link}`, series] as const)),
  );
  const passes = new Map(some.map((series): [Series, Pass[]] => [series, []]));
  for (const { scope_id, process_id: process, is_code: isCode, replaces, sightings } of rows) {
    const stated = unpack(sightings)
      .map(([link, at]) => ({ link: Number(link), at: Number(at) }))
      .sort((a, b) => a.at - b.at);
    for (const [series, own] of groupBy(stated, ({ link }) => owners.get(`${canonical[scope_id]} ${link}`))) {
      if (!series) continue;
      const sightings = own.flatMap(
        (each) => series.versions?.get(each.link)?.map((version) => ({ ...version, ...each })) ?? [],
      );
      passes.get(series)?.push({ process, isCode, replaces, sightings });
    }
  }
  return passes;
}

async function follow(
  { nodes, head, timeline }: VisibleLineage,
  store: Reader,
  some: Series[],
): Promise<void> {
  const parameters = {
    version: head.version,
    scopes: some.flatMap(({ scope }) => nodes.members(scope)).join(),
    links: some.flatMap(({ versions }) => [...(versions?.keys() ?? [])]).join(),
  };
  const rows = await queryAll(store, statement('queries/changes/derivation-passes'), parameters, passRow);
  for (const [series, passes] of passesByLink(rows, some, nodes.canonical)) {
    series.changes = turnsIn(passes).map(({ process, isCode, before, after, undone }) => ({
      kind: 'expression_changed',
      node: series.node,
      statedOf: timeline.links.target[after.link],
      column: after.column,
      at: after.at,
      after: null,
      evidence: isCode ? 'code' : 'sql',
      rewritten: {
        process,
        before: before.link,
        after: after.link,
        shape: [after.feed, before.shape, after.shape].join(),
      },
      undone,
    }));
  }
}

/** Each sighting pairs with the last unpaired one of the other kind, so that no later one alters a pair. */
function withRunsPaired(changes: RecordedChange[]): RecordedChange[] {
  const runs = new Map<RecordedChange, RecordedChange>();
  for (const alike of groupBy(changes, ({ node, rewritten }) => `${node} ${rewritten?.shape}`).values()) {
    let waiting: RecordedChange | undefined;
    for (const change of alike.sort((a, b) => a.at - b.at)) {
      if (waiting && waiting.evidence !== change.evidence) {
        const [code, run] = change.evidence === 'code' ? [change, waiting] : [waiting, change];
        runs.set(code, run);
        waiting = undefined;
      } else waiting = change;
    }
  }
  return changes.map((change) => (runs.has(change) ? { ...change, ranAs: runs.get(change) } : change));
}

/**
 * Follows the derivations of a store. Spans cannot tell what changed, since that of an append never ends. So the log
 * is read, but only for a dataset with rival expressions, and again only once it has been written.
 */
export class ExpressionHistory {
  private series = new Map<string, Series>();
  private version = 0;

  async changes(lineage: VisibleLineage, store: Reader): Promise<RecordedChange[]> {
    const { version } = lineage.head;
    const series = seriesIn(lineage);
    for (const [key, fresh] of series) series.set(key, this.series.get(key) ?? fresh);
    const all = [...series.values()];
    for (const some of inChunks(all.filter(({ versions }) => !versions))) await compare(store, some);

    const contested = all.filter(({ versions }) => versions?.size);
    const rows = contested.some(({ changes }) => changes)
      ? await queryAll(
          store,
          statement('queries/changes/restated-scopes'),
          { since: this.version, version },
          scopeRow,
        )
      : [];
    const restated = new Set(rows.map(({ scope_id }) => lineage.nodes.canonical[scope_id]));
    for (const some of inChunks(contested.filter(({ scope, changes }) => !changes || restated.has(scope))))
      await follow(lineage, store, some);
    [this.series, this.version] = [series, version];
    return withRunsPaired(contested.flatMap(({ changes = [] }) => changes));
  }
}
