/** Sorts what holds personal data into the few groups that the picture of flows draws and the list is narrowed by. */
import type { Asking } from '@/lib/answers/asking';
import type { FlowGroup, Stage } from '@/lib/answers/shapes/personal-views';
import { originsOf, type Origin } from '@/lib/graph/personal/origins';
import { isOutside, nounOf } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { compareNames, placeOf } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import type { Findings } from './findings';
import { perSight } from './per-sight';

/** Beyond this many places in a stage, the smallest fold into one group. */
const MOST = { source: 5, catalog: 9, export: 5 };

export interface Group extends Pick<FlowGroup, 'id' | 'stage' | 'place' | 'label'> {
  /** With those that are no findings: gone datasets that the data passes through, and origins. */
  nodes: number[];
}

/** The outside datasets that personal data reaches from within Unity Catalog. */
function exportsOf({ lineage: { nodes }, moment }: Asking, findings: Findings): Set<number> {
  const isOutsider = (node: number): boolean => isOutside(nodes.kind(node));
  const outward = findings.carried().filter(({ link }) => isOutsider(moment.target(link)));
  const bySource = groupBy(outward, ({ link }) => moment.source(link));
  const reached = new Set([...bySource.keys()].filter((node) => !isOutsider(node)));
  for (const node of reached)
    for (const { link } of bySource.get(node) ?? []) reached.add(moment.target(link));
  return new Set([...reached].filter(isOutsider));
}

/** Every visible node with a finding, or that only passes personal data on, by its stage. */
function stagesOf(question: Asking, findings: Findings, origins: Origin[]): Map<Stage, number[]> {
  const { lineage, moment } = question;
  const { nodes } = lineage;
  const members = new Set([...findings.nodes('dataset'), ...findings.nodes('consumer')]);
  for (const { link } of findings.carried()) {
    const source = moment.source(link);
    if (nodes.isShown(source) && !moment.isDeadEnd(source, 'down')) members.add(source);
  }
  for (const { source } of origins) members.add(source);
  const exported = exportsOf(question, findings);
  return groupBy(members, (node): Stage => {
    if (nodes.role(node) === 'consumer') return 'consumer';
    if (exported.has(node)) return 'export';
    return isOutside(nodes.kind(node)) ? 'source' : 'catalog';
  });
}

function systemOf({ lineage }: Asking, node: number): string {
  const { system, label } = placeOf(lineage.nodes.name(node));
  return system || label;
}

function schemaOf(question: Asking, node: number): string {
  return `${systemOf(question, node)}.${placeOf(question.lineage.nodes.name(node)).schema}`;
}

function groupsIn(question: Asking, stage: keyof typeof MOST, members: number[]): Group[] {
  const systems = groupBy(members, (node) => systemOf(question, node));
  // One box would show no flow at all.
  const bySchema = stage === 'catalog' && systems.size === 1;
  const places = [...(bySchema ? groupBy(members, (node) => schemaOf(question, node)) : systems)]
    .sort(([a, inA], [b, inB]) => inB.length - inA.length || compareNames(a, b))
    .map(([place, nodes]): Group => ({ id: `${stage}:${place}`, stage, place, label: place, nodes }));
  if (places.length <= MOST[stage]) return places;
  const rest = places.splice(MOST[stage] - 1);
  const label = counted(rest.length, `other ${bySchema ? 'schema' : stage}`);
  return [
    ...places,
    { id: `${stage}:`, stage, place: null, label, nodes: rest.flatMap(({ nodes }) => nodes) },
  ];
}

function consumerGroups({ lineage }: Asking, members: number[]): Group[] {
  return [...groupBy(members, (node) => lineage.nodes.kind(node))].map(([kind, nodes]) => {
    const label = `${nounOf(kind).replace(/^./, (first) => first.toUpperCase())}s`;
    return { id: `consumer:${kind}`, stage: 'consumer', place: null, label, nodes };
  });
}

export const groupsOf = perSight(async (findings): Promise<{ groups: Group[]; origins: Origin[] }> => {
  const { question } = findings;
  const { isShown } = question.lineage.nodes;
  const origins = (await originsOf(findings.holdings)).filter(
    ({ source, target }) => isShown(source) && isShown(target) && findings.countIn(target) > 0,
  );
  const stages = stagesOf(question, findings, origins);
  const groups = [
    ...(['source', 'catalog', 'export'] as const).flatMap((stage) =>
      groupsIn(question, stage, stages.get(stage) ?? []),
    ),
    ...consumerGroups(question, stages.get('consumer') ?? []),
  ];
  return { groups, origins };
});

/**
 * A place keeps its members where another class or time would draw it folded, split or joined. An origin has no
 * findings, so it stands for the datasets that it feeds.
 */
export async function membersOf(question: Asking, findings: Findings, id: string): Promise<Set<number>> {
  const { groups, origins } = await groupsOf(findings);
  const isPlace = (stage: Stage, node: number): boolean =>
    id === `${stage}:${systemOf(question, node)}` || id === `${stage}:${schemaOf(question, node)}`;
  const members = new Set(
    groups.flatMap(({ id: own, stage, nodes }) =>
      own === id ? nodes : id.startsWith(stage) ? nodes.filter((node) => isPlace(stage, node)) : [],
    ),
  );
  const fed = id.startsWith('source:') ? origins.filter(({ source }) => members.has(source)) : [];
  return new Set([...members, ...fed.map(({ target }) => target)]);
}
