import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf } from '@/lib/answers/asking';
import type { Flow, FlowGroup, Flows, FlowsInput } from '@/lib/answers/shapes/personal-views';
import type { Origin } from '@/lib/graph/personal/origins';
import { compareNames } from '@/lib/model/names';
import { counted, inWords } from '@/lib/model/wording';
import { findingsOf, type Findings } from './findings';
import { groupsOf, type Group } from './groups';
import { perSight } from './per-sight';

const HIDDEN = 'hidden';

const sorted = (names: Iterable<string>): string[] => [...new Set(names)].sort(compareNames);

interface Tally {
  targets: Set<number>;
  classes: Set<string>;
  raw: Set<string>;
  isOrigin: boolean;
}

/** Nothing flows into the hidden group: that would tell what its members hold. */
function flowsBetween(findings: Findings, groups: Group[], origins: Origin[]): Flow[] {
  const { lineage, moment } = findings.question;
  const { isShown, size } = lineage.nodes;
  const ids = [...groups.map(({ id }) => id), HIDDEN];
  const groupOf = new Int8Array(size).fill(-1);
  groups.forEach(({ nodes }, index) => nodes.forEach((node) => (groupOf[node] = index)));

  const byPair: Tally[] = [];
  function add(source: number, target: number, classes: string[], raw: string[], isOrigin: boolean): void {
    const [from, to] = [isShown(source) ? groupOf[source] : groups.length, groupOf[target]];
    if (from === to || from < 0 || to < 0) return;
    const flow = (byPair[from * ids.length + to] ??= {
      targets: new Set(),
      classes: new Set(),
      raw: new Set(),
      isOrigin,
    });
    flow.targets.add(target);
    for (const name of classes) flow.classes.add(name);
    for (const name of raw) flow.raw.add(name);
  }
  for (const { link, classes, raw } of findings.carried()) {
    const [source, target] = [moment.source(link), moment.target(link)];
    if (groupOf[target] < 0) continue;
    // What a hidden dataset does to a value is its own detail, so there the target's state stands in.
    const shownRaw = isShown(source)
      ? raw
      : findings.classesIn(target, true).filter((name) => classes.includes(name));
    add(source, target, classes, shownRaw, false);
  }
  for (const { source, target, className } of origins) add(source, target, [className], [className], true);
  return byPair
    .flatMap(({ targets, classes, raw, isOrigin }, pair) => ({
      source: ids[Math.floor(pair / ids.length)],
      target: ids[pair % ids.length],
      reaches: targets.size,
      classes: sorted(classes),
      raw: sorted(raw),
      before_marks: isOrigin,
    }))
    .sort((a, b) => b.reaches - a.reaches);
}

function describeGroup(findings: Findings, origins: Origin[], { nodes, ...group }: Group): FlowGroup {
  const members = new Set(nodes);
  const own = origins.filter(({ source }) => members.has(source));
  const holding = nodes.filter((node) => findings.countIn(node) > 0);
  const inherited = holding.reduce((sum, node) => sum + findings.countIn(node, 'inherited'), 0);
  return {
    ...group,
    kind: findings.question.lineage.nodes.kind(nodes[0]),
    members: new Set([...holding, ...own.map(({ source }) => source)]).size,
    inherited: group.stage === 'consumer' ? 0 : inherited,
    classes: sorted([
      ...holding.flatMap((node) => findings.classesIn(node)),
      ...own.map(({ className }) => className),
    ]),
  };
}

/** It has only the classes that it passes to something visible. */
function hiddenGroup(flows: Flow[]): FlowGroup[] {
  const classes = sorted(flows.flatMap((flow) => (flow.source === HIDDEN ? flow.classes : [])));
  const unknown = { place: null, kind: null, members: null, inherited: 0 };
  return classes.length === 0
    ? []
    : [{ id: HIDDEN, stage: HIDDEN, label: 'Hidden from you', ...unknown, classes }];
}

function summaryOf(groups: FlowGroup[]): string {
  const ends = (['export', 'consumer'] as const).flatMap((stage) => {
    const count = groups.reduce((sum, group) => sum + (group.stage === stage ? (group.members ?? 0) : 0), 0);
    return count === 0 ? [] : counted(count, stage);
  });
  return ends.length === 0
    ? 'No recorded flow leads to an export or a consumer.'
    : `Personal data reaches ${inWords.format(ends)}.`;
}

const pictureOf = perSight(async (findings) => {
  const { groups: visible, origins } = await groupsOf(findings);
  const between = flowsBetween(findings, visible, origins);
  const groups = [
    ...hiddenGroup(between),
    ...visible.map((group) => describeGroup(findings, origins, group)),
  ];
  return { summary: summaryOf(groups), groups, flows: between };
});

/** The dataset-level links along which personal data flows, gathered between a bounded number of groups. */
export async function flows(lineage: VisibleLineage, input: FlowsInput): Promise<Flows> {
  const question = await asking(lineage, input.at);
  const findings = await findingsOf(question, input.class);
  return { ...stampOf(question, findings.gaps()), ...(await pictureOf(findings)) };
}
