import type { VisibleLineage } from '@/lib/access/gate';
import { asking } from '@/lib/answers/asking';
import { unknownClassGaps } from '@/lib/answers/personal/classes';
import type { Findings } from '@/lib/answers/personal/findings';
import { select } from '@/lib/answers/personal/selection';
import type { RecordInput, RecordRow } from '@/lib/answers/shapes/personal-evidence';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import { carryingFlows } from './carrying';
import { dossierOf, HIDDEN, oneRow, scopeInWords, type Dossier } from './dossier';
import { NAMES_LISTED, recipientsOf, someOf } from './recipients';
import { statedOf } from './stated';

const METHOD = [
  'Controller, purpose, legal basis, data subjects, transfers and retention come from table tags or stewards, and are blank where neither states them.',
  `Sources feed a dataset directly. Recipients lie at any distance, and are followed dataset by dataset, so one may have got the same class from elsewhere. Each list stops at ${NAMES_LISTED} names.`,
  'Protection is what lineage shows. Grants, row filters, encryption at rest and organisational measures are not known.',
];

function columnsIn(findings: Findings, node: number): Pick<RecordRow, 'columns' | 'protection'> {
  const columns: RecordRow['columns'] = {
    tagged: [],
    inherited: [],
    residual: [],
    possible: [],
    protected: [],
  };
  const protection: RecordRow['protection'] = { column_mask: [], hashed: [], steward: [] };
  for (const holder of findings.holdersIn(node)) {
    const name = findings.columnOf(holder) ?? '(columns unknown)';
    const status = findings.status(holder);
    if (status) columns[status].push(name);
    if (findings.isMasked(holder)) protection.column_mask.push(name);
    const decision = findings.decisionOn(holder);
    if (decision?.verdict === 'protected' && !decision.isDue) protection.steward.push(name);
    else if (findings.passedOn(holder).raw.length === 0) protection.hashed.push(name);
  }
  return { columns, protection };
}

function possibleClassesIn(findings: Findings, node: number): string[] {
  const doubtful = new Set(findings.classesIn(node));
  for (const holder of findings.unsortedIn(node)) {
    if (!findings.classesOf(holder).some((name) => doubtful.has(name))) continue;
    for (const [name, status] of Object.entries(findings.byClass(holder)))
      if (status !== 'possible') doubtful.delete(name);
  }
  return [...doubtful].sort();
}

/** The record of processing that Article 30 of the GDPR asks for, as far as lineage, tags and stewards know it. */
export async function record(viewed: VisibleLineage, input: RecordInput): Promise<Dossier<RecordRow>> {
  const question = await asking(viewed, input.at);
  const { lineage } = question;
  const { nodes } = lineage;
  const { findings, datasets } = await select(question, { class: input.class, node: input.node });
  const [{ flows, entries }, stated] = await Promise.all([
    lineage.shared(`carrying ${findings.key} ${question.moment.version}`, (store) =>
      carryingFlows(findings, store),
    ),
    statedOf(question),
  ]);
  const recipients = recipientsOf(question, findings, flows);
  const into = groupBy([...flows, ...entries], ([, target]) => target);

  function rowOf(node: number): RecordRow {
    const sources = (into.get(node) ?? []).map(([id]) => (nodes.isShown(id) ? nodes.name(id) : HIDDEN));
    return {
      dataset: nodes.name(node),
      kind: nodes.kind(node),
      owner: findings.ownerOf(node),
      classes: findings.classesIn(node).toSorted(),
      possible_classes: possibleClassesIn(findings, node),
      ...stated(node),
      ...columnsIn(findings, node),
      sources: someOf([...new Set(sources)].sort(compareNames)),
      recipients: recipients(node),
    };
  }

  const blank = datasets.map(({ node }) => stated(node)).filter((said) => !said.purpose || !said.legal_basis);
  const subject = scopeInWords(input);
  const summary =
    datasets.length === 0
      ? `No dataset is known to hold ${subject}. That does not show that none does.`
      : `${counted(datasets.length, 'dataset')} ${datasets.length === 1 ? 'holds' : 'hold'}, or may hold, ${subject}. Without a stated purpose or legal basis: ${blank.length}.`;
  const words = {
    title: 'Record of processing (GDPR Article 30)',
    summary,
    method: METHOD,
    gaps: [...(await unknownClassGaps(findings)), ...findings.gaps()],
  };
  return dossierOf(
    question,
    words,
    datasets.map(({ node }) => oneRow(() => rowOf(node))),
    input,
  );
}
