import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf, type Asking } from '@/lib/answers/asking';
import { unknownClassGaps } from '@/lib/answers/personal/classes';
import { Findings, findingsOf } from '@/lib/answers/personal/findings';
import {
  STANDINGS,
  type Totals,
  type Violation,
  type Violations,
  type ViolationsInput,
} from '@/lib/answers/shapes/policies';
import { Problem } from '@/lib/model/errors';
import { counted, inWords } from '@/lib/model/wording';
import { breachOf, groupsOf, holdersOf, type Group } from './breaches';
import { rulesOf, unmetClasses, unmetClassGaps } from './rules';
import { emptyPlaceGaps, shownException, shownPolicy } from './shown-policies';

/** Rows are named only as they are read. */
export interface ViolationsStream {
  head: Omit<Violations, 'violations'>;
  pages: Iterable<Violation[]>;
}

function totalsOf(groups: Group[]): Totals {
  const totals = { violation: 0, possible: 0, excepted: 0 };
  for (const { standing, rows } of groups) totals[standing] += rows;
  return totals;
}

function rowOf(findings: Findings, { rule, node, standing, exception }: Group, holder: number): Violation {
  const { question, audit, ownerOf } = findings;
  const { nodes } = question.lineage;
  const { classes } = breachOf(findings, rule, holder);
  // The path of the finding as a whole may be that of a class which the policy does not mind.
  const isAlone = findings.classesOf(holder).length === 1;
  const ofClass = isAlone ? findings : new Findings(question, audit, ownerOf, classes[0]);
  return {
    policy: rule.policy.name,
    standing,
    dataset: nodes.name(node),
    column: findings.columnOf(holder),
    label: nodes.label(node),
    kind: nodes.kind(node),
    classes,
    status: findings.byClass(holder)[classes[0]],
    path: ofClass.path(holder),
    owner: ownerOf(node),
    exception: exception ? shownException(question.lineage, rule, exception) : null,
  };
}

function* pagesOf(findings: Findings, groups: Group[], input: ViolationsInput): Iterable<Violation[]> {
  const { offset, limit = Infinity } = input;
  let passed = 0;
  for (const group of groups) {
    const [from, to] = [Math.max(0, offset - passed), Math.min(group.rows, offset + limit - passed)];
    if (from < to)
      yield holdersOf(findings, group)
        .slice(from, to)
        .map((holder) => rowOf(findings, group, holder));
    passed += group.rows;
  }
}

function summaryOf({ lineage }: Asking, all: Totals[], total: Totals, className?: string): string {
  if (all.length === 0)
    return 'No policies are set, so nothing was judged. HEADWATER_POLICIES names their file.';
  const policies = counted(all.length, 'policy');
  const broken = all.filter(({ violation }) => violation > 0).length;
  const found =
    broken > 0
      ? `${counted(total.violation, 'violation')} of ${broken < all.length ? `${broken} of ` : ''}${policies}`
      : `No violation of ${policies} was found`;
  const others = (['possible', 'excepted'] as const).flatMap((standing) =>
    total[standing] > 0 ? counted(total[standing], `${standing} finding`) : [],
  );
  return [
    found,
    className === undefined ? '' : ' for this class',
    lineage.viewer.sight.isWhole ? '.' : ', in what you may see.',
    others.length > 0 ? ` Also ${inWords.format(others)}.` : '',
  ].join('');
}

/** Today's policies against the findings of the time asked about. */
export async function streamViolations(
  viewed: VisibleLineage,
  input: ViolationsInput,
): Promise<ViolationsStream> {
  const question = await asking(viewed, input.at);
  const { policies } = viewed;
  if (policies.length === 0) {
    const total = totalsOf([]);
    return {
      head: {
        ...stampOf(question),
        summary: summaryOf(question, [], total),
        total,
        policies: [],
        matched: 0,
      },
      pages: [],
    };
  }
  const names = policies.map(({ name }) => name);
  if (input.policy !== undefined && !names.includes(input.policy))
    throw new Problem('bad_input', `No policy is called "${input.policy}". They are: ${names.join(', ')}.`);

  const [whole, findings] = await Promise.all([findingsOf(question), findingsOf(question, input.class)]);
  const unmet = unmetClasses(whole, policies);
  const rules = rulesOf(question, policies);
  const groups = await groupsOf(question, findings, rules);
  const asked = groups.filter((_, place) => names[place] === (input.policy ?? names[place])).flat();
  const listed = (input.standing ? [input.standing] : STANDINGS).flatMap((standing) =>
    asked.filter((group) => group.standing === standing),
  );
  const [totals, total] = [groups.map(totalsOf), totalsOf(groups.flat())];
  return {
    head: {
      ...stampOf(question, [
        ...(await unknownClassGaps(findings)),
        ...unmetClassGaps(question, policies, unmet),
        ...emptyPlaceGaps(question.lineage, policies),
        ...findings.gaps(),
      ]),
      summary: summaryOf(question, totals, total, input.class),
      total,
      policies: rules.map((rule, place) => shownPolicy(question.lineage, rule, totals[place], unmet)),
      matched: listed.reduce((sum, { rows }) => sum + rows, 0),
    },
    pages: pagesOf(findings, listed, input),
  };
}

export async function violations(lineage: VisibleLineage, input: ViolationsInput): Promise<Violations> {
  const { head, pages } = await streamViolations(lineage, input);
  return { ...head, violations: [...pages].flat() };
}
