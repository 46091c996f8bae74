import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf, type Asking } from '@/lib/answers/asking';
import { readEdges } from '@/lib/answers/column-pairs';
import { columnRefOf } from '@/lib/answers/derivation/column-refs';
import { hiddenGap, refOf } from '@/lib/answers/describe';
import { readLinkEdges } from '@/lib/answers/link-edges';
import type { Gap } from '@/lib/answers/shapes/common';
import type { PersonalUse, PersonalUses, PersonalUsesInput } from '@/lib/answers/shapes/stewards';
import { USES } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { counted } from '@/lib/model/wording';
import { findingsOf, type Findings } from './findings';
import { pageOf } from './review-page';
import { scopeOf } from './review-scope';

const ONLY_WHERE_STATED: Gap = {
  kind: 'join_use_unknown',
  message:
    'Joins and filters are known only from SQL, OpenLineage events and declarations, so there may be more.',
};

/** A use is one number: its column, then its target. */
const useOf = ({ moment }: Asking, column: number, target: number): number =>
  column * moment.canonical.length + target;

function partsOf({ moment }: Asking, use: number): { column: number; target: number } {
  const { length } = moment.canonical;
  return { column: Math.floor(use / length), target: use % length };
}

function linksLeaving({ moment }: Asking, dataset: number): number[] {
  return moment
    .linksAt(dataset, 'down')
    .filter((link) => moment.links.kind(link) === 'indirect' && !moment.gone[moment.target(link)]);
}

async function describe(
  question: Asking,
  findings: Findings,
  page: [number, number][],
): Promise<PersonalUse[]> {
  const { lineage, moment } = question;
  const targets = groupBy(page, ([dataset]) => dataset);
  const links = [...targets].flatMap(([dataset, uses]) => {
    const wanted = new Set(
      uses.map(([, use]) => partsOf(question, use).target).filter(lineage.nodes.isShown),
    );
    return linksLeaving(question, dataset).filter((link) => wanted.has(moment.target(link)));
  });
  const edges = groupBy(await readLinkEdges(lineage.store, links), (edge) =>
    useOf(question, lineage.twins.canonical(edge.source_column), moment.target(edge.link_id)),
  );
  return page.flatMap(([dataset, use]) => {
    const { column, target } = partsOf(question, use);
    const holder = findings.holderOf(dataset, column) ?? -1;
    const status = findings.status(holder);
    if (!status) return [];
    return Object.assign(columnRefOf(lineage, column), {
      status,
      classes: findings.classesOf(holder),
      target: refOf(lineage.nodes, target),
      uses: USES.filter((how) => edges.get(use)?.some(({ transform }) => transform === how)),
    });
  });
}

/** The columns with personal data that decide the rows of another dataset. */
export async function personalUses(viewed: VisibleLineage, input: PersonalUsesInput): Promise<PersonalUses> {
  const question = await asking(viewed, input.at);
  const { lineage, moment } = question;
  const { nodes, columns, twins } = lineage;
  const scope = await scopeOf(question, input.node);
  const findings = await findingsOf(question, input.class);
  const datasets = findings.nodes('dataset').filter((node) => !scope || node === scope.node);

  const byDataset = new Map(datasets.map((dataset) => [dataset, new Set<number>()]));
  const links = datasets.flatMap((dataset) => linksLeaving(question, dataset));
  await readEdges(lineage.store, links, (link, source) => {
    const [dataset, column] = [moment.source(link), twins.canonical(source)];
    if (scope?.column && column !== scope.column.id) return;
    const holder = findings.holderOf(dataset, column);
    if (
      holder !== undefined &&
      findings.status(holder) &&
      !findings.isDropped(holder) &&
      columns.isShown(column)
    )
      byDataset.get(dataset)?.add(useOf(question, column, moment.target(link)));
  });

  const { rank } = nodes.inOrder();
  const { matched, page } = pageOf(byDataset, input, (...uses) => {
    const [a, b] = uses.map((use) => partsOf(question, use));
    return columns.compare(a.column, b.column) || rank[a.target] - rank[b.target];
  });
  const targets = page.map(([, use]) => partsOf(question, use).target);
  return {
    ...stampOf(question, [ONLY_WHERE_STATED, ...hiddenGap(nodes, targets)]),
    summary: `${matched === 0 ? 'No use' : counted(matched, 'use')} of personal data to join, filter or group ${matched > 1 ? 'are' : 'is'} on record.`,
    node: scope?.name ?? null,
    matched,
    uses: await describe(question, findings, page),
  };
}
