import { z } from 'zod';
import type { VisibleLineage } from '@/lib/access/gate';
import type { Span } from '@/lib/graph/spans';
import { derivation, type Derivation } from '@/lib/model/derivation';
import { isCatalogName, withMetastore } from '@/lib/model/names';
import { may } from '@/lib/model/rights';
import { idLists, queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Asking } from './asking';

const bodyRow = z.object({ link_id: z.number(), body: z.string() });

/** A derivation of `target`, with who stated it and when it holds. Its names and text are not masked. */
export interface StatedDerivation extends Span {
  target: number;
  derivation: Derivation;
}

/** The stored JSON of some derivations, by link. */
export async function readBodies(store: Reader, ids: number[]): Promise<Map<number, string>> {
  const bodies = new Map<number, string>();
  for (const links of idLists([...new Set(ids)])) {
    for (const row of await queryAll(store, statement('queries/derivations'), { links }, bodyRow))
      bodies.set(row.link_id, row.body);
  }
  return bodies;
}

/** `spans` are among `timeline.derivations`. */
export async function readDerivations(lineage: VisibleLineage, spans: Span[]): Promise<StatedDerivation[]> {
  const stored = await readBodies(
    lineage.store,
    spans.map((span) => span.link_id),
  );
  const bodies = new Map(Array.from(stored, ([link, body]) => [link, derivation.parse(JSON.parse(body))]));
  const { nodes, timeline } = lineage;
  return spans.flatMap((span) => {
    const body = bodies.get(span.link_id);
    const target = nodes.canonical[timeline.links.target[span.link_id]];
    return body ? { ...span, target, derivation: body } : [];
  });
}

/** Where the derivations of some datasets or dashboards hold at the time asked about. */
export function derivationSpans({ lineage, moment, at }: Asking, targets: ReadonlySet<number>): Span[] {
  return lineage.timeline.derivations
    .where((link) => targets.has(moment.target(link)))
    .filter((span) => span.valid_from <= at && at < span.valid_to);
}

/** The dataset that a derivation means by a name, if it is shown. A namesake in another metastore is not it. */
export function datasetNamed({ nodes, head }: VisibleLineage, name: string): number | undefined {
  const home = head.home_metastore;
  const isOfHome = home && isCatalogName(name) && name.split('.').length === 3;
  return nodes.find(isOfHome ? withMetastore(home, name) : name)[0];
}

/** Every dataset that a derivation names, as it spells them. */
export function datasetsIn({ reads, uses, columns, steps }: Derivation): string[] {
  const named = [
    ...uses,
    ...columns.flatMap((column) => [...column.sources, ...column.uses]),
    ...steps.flatMap((step) => step.columns),
  ];
  return [...new Set([...reads, ...named.map(({ dataset }) => dataset)])];
}

/** Text is for those who see every dataset that it refers to, under the name that it uses. */
export function seesAllOf(lineage: VisibleLineage, link: number, datasets: string[]): boolean {
  const { nodes, viewer, timeline } = lineage;
  if (viewer.sight.isWhole) return true;
  return (
    nodes.showsColumnsOf(timeline.links.target[link]) &&
    datasets.every((name) => datasetNamed(lineage, name) !== undefined)
  );
}

export function seesAllIn(lineage: VisibleLineage, { link_id, derivation }: StatedDerivation): boolean {
  return lineage.viewer.sight.isWhole || seesAllOf(lineage, link_id, datasetsIn(derivation));
}

/** Text with a gap may refer to anything. */
export function mayReadGaps({ viewer }: VisibleLineage, gaps: string[]): boolean {
  return gaps.length === 0 || may(viewer, 'administer');
}

/** Of a derivation as a whole. The names of its steps, CTEs and columns are text too, as are its gaps. */
export function mayReadText(lineage: VisibleLineage, stated: StatedDerivation): boolean {
  return mayReadGaps(lineage, stated.derivation.gaps) && seesAllIn(lineage, stated);
}
