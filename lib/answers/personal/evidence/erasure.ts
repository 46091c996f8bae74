import type { VisibleLineage } from '@/lib/access/gate';
import { asking, type Asking } from '@/lib/answers/asking';
import { asCode, countedByKind, hiddenGap, rootOf } from '@/lib/answers/describe';
import { locate } from '@/lib/answers/locate';
import { copiesOf, type Findings } from '@/lib/answers/personal/findings';
import type { ErasureInput, ErasureRow } from '@/lib/answers/shapes/personal-evidence';
import { componentsFrom } from '@/lib/graph/components';
import { Problem } from '@/lib/model/errors';
import { isView } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import { carryingFlows, layerOf, type Flow } from './carrying';
import { dossierOf, type Dossier, type Part } from './dossier';
import { otherCopiesGap, sourcesOfValue, type ValueSources } from './value-sources';

const METHOD = [
  'Erase in the order of the steps, so that no job writes the value back, and the members of a cycle together. Where a value is hashed or otherwise transformed, match on what the job makes of it.',
  'Views store nothing and are not listed. A count or an anonymised column ends the trail.',
  'Lineage does not show backups, downloads, dropped tables that can be restored, or old versions of a Delta table, which stay until VACUUM.',
];

type Match = Pick<ErasureRow, 'column' | 'relation' | 'hashed'>;
type Place = Pick<ErasureRow, 'step' | 'cycle'> & { node: number };

/** Each stored dataset comes in the step after the last that feeds it, through views or not. */
function placesOf({ lineage: { nodes } }: Asking, stored: Set<number>, flows: Flow[]): Place[] {
  const { inOrder, placeOf, following } = componentsFrom(stored, layerOf(flows, nodes.size));
  const steps = inOrder.map(() => 1);
  inOrder.forEach((members, place) => {
    const after = steps[place] + Number(members.some((node) => stored.has(node)));
    following(place, (next) => (steps[next] = Math.max(steps[next], after)));
  });
  // The hidden go by their kind, so that no token decides the order.
  const rankOf = (node: number): number => (nodes.isShown(node) ? nodes.inOrder().rank[node] : nodes.size);
  const sorted = [...stored].sort(
    (a, b) =>
      steps[placeOf(a)] - steps[placeOf(b)] ||
      rankOf(a) - rankOf(b) ||
      compareNames(nodes.kind(a), nodes.kind(b)),
  );
  let cycles = 0;
  return [...groupBy(sorted, placeOf)].flatMap(([place, members]) => {
    const cycle = members.length > 1 ? ++cycles : null;
    return members.map((node) => ({ node, step: steps[place], cycle }));
  });
}

function relationOf(findings: Findings, holder: number): Match['relation'] {
  const status = findings.status(holder);
  if (status === 'tagged') return 'identifier';
  if (status === 'residual' || status === 'possible') return status;
  // A mask on the column outranks the way by which the value came, which its path still tells.
  const path = status === 'protected' ? findings.path(holder) : [];
  if (path.some(({ via }) => via === 'table')) return 'possible';
  return path.some(({ until }) => until !== null) ? 'residual' : 'copy';
}

/** Says what to match on in any dataset of the plan. */
function matchesOf(
  { lineage: { nodes, columns } }: Asking,
  findings: Findings,
  sources: ValueSources,
): (node: number) => Match[] {
  const upstream = groupBy(sources.columns, ([, { node }]) => node);
  const unknown = (relation: Match['relation']): Match => ({ column: null, relation, hashed: null });
  // A column mask hides a value from readers, but it is stored as it came.
  const copyAt = (holder: number): Match => ({
    column: findings.columnOf(holder),
    relation: relationOf(findings, holder),
    hashed: findings.passedOn(holder).raw.length === 0,
  });
  return (node) => {
    if (!nodes.isShown(node)) return [unknown('hidden')];
    const holders = findings.holdersIn(node);
    const certain = holders.filter((holder) => relationOf(findings, holder) !== 'possible');
    const before = (upstream.get(node) ?? [])
      .filter(([column]) => !certain.includes(findings.holderOf(node, column) ?? -1))
      .sort(([a], [b]) => columns.compare(a, b))
      .map(([column, { hashed }]): Match => ({
        column: columns.spelling(column),
        relation: 'source',
        hashed,
      }));
    const matches = [...before, ...certain.map(copyAt)];
    if (certain.length < holders.length) return [...matches, unknown('possible')];
    return matches.length > 0 ? matches : [unknown('possible_source')];
  };
}

/** Every stored copy of an identifier column's values, and every stored source of them, upstream first. */
export async function erasure(viewed: VisibleLineage, input: ErasureInput): Promise<Dossier<ErasureRow>> {
  const question = await asking(viewed, input.at);
  const { lineage, moment } = question;
  const { nodes } = lineage;
  const located = await locate(lineage, input.node);
  const { column } = located;
  const { name } = rootOf(question, located);
  if (column === null || nodes.role(located.node) !== 'dataset')
    throw new Problem(
      'bad_input',
      `${name} is not a column of a dataset. Name the column that identifies a person.`,
    );

  const findings = await copiesOf(question, column);
  const [{ flows }, sources] = await Promise.all([
    carryingFlows(findings, lineage.store),
    sourcesOfValue(question, findings, { node: located.node, column }),
  ]);
  const upstream = [...sources.possible, ...[...sources.columns.values()].map(({ node }) => node)];
  const stored = new Set(
    [...findings.everyNode('dataset'), ...upstream].filter(
      (node) => !moment.gone[node] && !isView(nodes.kind(node)),
    ),
  );
  // A residue comes after the identifier, though no flow may join them any more.
  const past = findings.everyNode('dataset').map((node): Flow => [located.node, node]);
  const matchesIn = matchesOf(question, findings, sources);
  const parts = placesOf(question, stored, [...flows, ...past, ...sources.flows]).map(
    ({ node, ...place }): Part<ErasureRow> => {
      const matches = matchesIn(node);
      const dataset = nodes.isShown(node) ? nodes.name(node) : nodes.label(node);
      const about = { ...place, dataset, kind: nodes.kind(node) };
      return {
        count: matches.length,
        rows: () => matches.map((match) => ({ ...about, ...match, owner: findings.ownerOf(node) })),
      };
    },
  );

  const hidden = [...stored].filter((node) => !nodes.isShown(node)).length;
  const consumers = findings.everyNode('consumer');
  const summary = [
    `${counted(stored.size, 'dataset')} ${stored.size === 1 ? 'stores' : 'store'}, or may store, the values of ${asCode(name)}.`,
    consumers.length > 0 && `They also reach ${countedByKind(nodes, consumers)}.`,
    hidden > 0 && `Hidden from you: ${hidden}, so this plan is not complete.`,
  ];
  // Unlike a list of findings, the plan has a row for what is hidden.
  const unseen = findings.gaps().filter(({ kind }) => kind !== 'hidden');
  const gaps = [
    ...located.gaps,
    ...unseen,
    ...(await otherCopiesGap(question, findings, sources.columns)),
    ...hiddenGap(nodes, [...stored]),
  ];
  const words = { title: 'Erasure plan', summary: summary.filter(Boolean).join(' '), method: METHOD, gaps };
  return dossierOf(question, words, parts, input);
}
