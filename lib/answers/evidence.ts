import { z } from 'zod';
import type { VisibleLineage } from '@/lib/access/gate';
import type { Place } from '@/lib/graph/reach';
import { EDGE_KINDS, TRANSFORMS, type Transform } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { asking, stampOf, type Asking } from './asking';
import { notesBetween } from './declared/notes';
import { hiddenGap, refOf, rootOf } from './describe';
import { type EdgeSql, edgeSqlOf } from './edge-sql';
import { stubGap } from './horizon';
import { readLinkEdges } from './link-edges';
import { locate } from './locate';
import type { Evidence, EvidenceInput, EvidenceItem } from './shapes/details';
import { readSightings, writeSightings, type Sighting } from './sightings';
import { processLink, runLink, statementLink } from './workspace-links';

const statementRow = z.object({
  type: z.string().nullable(),
  actor: z.string().nullable(),
  duration_ms: z.number().nullable(),
});

/** The links of any time that have the edge, each with the transforms that it states for it. */
async function linksWithEdge(
  { lineage, moment }: Asking,
  source: Place,
  target: Place,
): Promise<Map<number, Transform[]>> {
  const { twins, columns, store } = lineage;
  const { canonical } = moment;
  const idsOf = ({ column }: Place): readonly number[] => (column === null ? [] : twins.of(column));
  const datasetsOf = (place: Place): Set<number> =>
    new Set([place.node, ...idsOf(place).map((id) => canonical[columns.datasetOf[id]])]);
  const [from, to] = [datasetsOf(source), datasetsOf(target)];
  const between = moment.links.where((link) => from.has(moment.source(link)) && to.has(moment.target(link)));

  const wholeDatasets = source.column === null && target.column === null;
  const found = new Map<number, Transform[]>(wholeDatasets ? between.map((link) => [link, []]) : []);
  const ids = between.filter((link) => moment.links.hasColumns(link));
  for (const { link_id, transform } of await readLinkEdges(store, ids, idsOf(source), idsOf(target))) {
    const known = found.get(link_id) ?? [];
    found.set(link_id, transform && !known.includes(transform) ? [...known, transform] : known);
  }
  return found;
}

async function statementOf(
  { lineage, moment }: Asking,
  { statement_id, last_seen, process_id }: Sighting,
): Promise<(NonNullable<EvidenceItem['statement']> & { actor: string | null }) | undefined> {
  if (statement_id === null) return undefined;
  const parameters = { statement_id, seen_at: last_seen, version: moment.version };
  const [row] = await queryAll(lineage.store, statement('queries/statement'), parameters, statementRow);
  return { id: statement_id, ...row, url: statementLink(lineage.nodes, process_id, statement_id) };
}

async function itemOf(
  question: Asking,
  seen: Sighting,
  links: number[],
  transforms: Transform[],
  told: EdgeSql & Pick<EvidenceItem, 'declared'>,
): Promise<EvidenceItem> {
  const { nodes } = question.lineage;
  const { moment } = question;
  const { process_id, run_id } = seen;
  const found = await statementOf(question, seen);
  const aliases = links
    .flatMap((link) => [moment.links.source[link], moment.links.target[link]])
    .filter((id) => nodes.canonical[id] !== id && nodes.isShown(id));
  return {
    kind: z.enum(EDGE_KINDS).parse(seen.kind),
    transforms: TRANSFORMS.filter((transform) => transforms.includes(transform)),
    origin: seen.origin,
    ...told,
    process: { ...refOf(nodes, process_id), url: processLink(nodes, process_id) },
    via: [...new Set(aliases)].map((id) => nodes.name(id)).sort(),
    through_view: links.every((link) => moment.links.isThroughView(link)),
    first_seen: formatTime(seen.first_seen),
    last_seen: formatTime(seen.last_seen),
    learnt: formatTime(seen.learnt_at),
    observations: seen.observations,
    not_repeated: seen.last_write > seen.last_seen,
    run: run_id === null ? null : { id: run_id, url: runLink(nodes, process_id, run_id) },
    statement: found
      ? { id: found.id, type: found.type, duration_ms: found.duration_ms, url: found.url }
      : null,
    by: found?.actor ?? seen.actor,
  };
}

/** Why the edges between two columns or datasets are believed: by which process, since when, and how lately. */
export async function evidence(viewed: VisibleLineage, input: EvidenceInput): Promise<Evidence> {
  const question = await asking(viewed, input.at);
  const { lineage, moment } = question;
  const source = await locate(lineage, input.source);
  const target = await locate(lineage, input.target);
  const transforms = await linksWithEdge(question, source, target);

  const states = (link: number): boolean => transforms.has(link) && moment.links.edgeKind(link) !== undefined;
  const holding = groupBy(
    moment.spans.where(states),
    (span) => `${span.process_id} ${moment.links.kind(span.link_id)}`,
  );
  const ever = lineage.timeline.spans.where(states);
  const sourceColumns = source.column === null ? undefined : lineage.twins.of(source.column);
  const sightings = await Promise.all([
    writeSightings(
      question,
      ever.filter((span) => span.scope_id >= 0),
    ),
    ever.some((span) => span.scope_id < 0) ? readSightings(question, source.node, sourceColumns) : [],
  ]);

  const { rank } = lineage.nodes.inOrder();
  const linksOf = (seen: Sighting): number[] =>
    holding.get(`${seen.process_id} ${seen.kind}`)?.map((span) => span.link_id) ?? [];
  const current = sightings
    .flat()
    .filter((seen) => linksOf(seen).length > 0)
    .sort(
      (a, b) =>
        b.last_seen - a.last_seen || rank[a.process_id] - rank[b.process_id] || compareNames(a.kind, b.kind),
    );
  const sqlOf = await edgeSqlOf(question, source, target, [...holding.values()].flat());
  const { offset, limit = Infinity } = input;
  const items = current.slice(offset, offset + limit).map(async (seen) => {
    const links = linksOf(seen);
    const declared =
      seen.origin === 'declared'
        ? await notesBetween(question, seen.process_id, links, [source, target])
        : null;
    return itemOf(
      question,
      seen,
      links,
      links.flatMap((link) => transforms.get(link) ?? []),
      { ...(await sqlOf(seen, links)), declared },
    );
  });
  const processes = current.map((seen) => seen.process_id);
  return {
    ...stampOf(question, [...hiddenGap(lineage.nodes, processes), ...stubGap(lineage, current)]),
    source: rootOf(question, source),
    target: rootOf(question, target),
    total: current.length,
    evidence: await Promise.all(items),
  };
}
