import { EXPLAINS_FOR, holdersOf, memberKey, type Finding } from '@/lib/alerts/life-cycle';
import { memberOf, type Alert, type Member } from '@/lib/alerts/records';
import type { Asking } from '@/lib/answers/asking';
import { timingAt } from '@/lib/answers/cause/timing';
import { findingsOf, type Findings } from '@/lib/answers/personal/findings';
import { violates } from '@/lib/answers/policies/breaches';
import type { Rule } from '@/lib/answers/policies/rule';
import { rulesOf } from '@/lib/answers/policies/rules';
import type { Moment } from '@/lib/graph/moment';
import type { Instant } from '@/lib/model/time';
import { pause } from '@/lib/model/turns';
import { byRootCause } from './grouping';
import { ownersAmong } from './owners';

export interface Precedents {
  open: Alert[];
  /** The policies that have been judged before. What another forbids was there already. */
  judged: string[];
  /** Whether lineage of the past has just been stored. */
  isBackfill: boolean;
  isNews(began: Instant): boolean;
}

function fedAnew(moment: Moment, isNews: Precedents['isNews']): Set<number> {
  const fed = new Set<number>();
  moment.spans.from.forEach((from, span) => isNews(from) && fed.add(moment.target(moment.spans.link[span])));
  return fed;
}

/** For each rule, in order of name. */
async function violatorsOf(question: Asking, findings: Findings, rules: Rule[]): Promise<number[][]> {
  const found = rules.map((): number[] => []);
  for (const node of [...findings.nodes('dataset'), ...findings.nodes('consumer')]) {
    await pause();
    rules.forEach((rule, which) => violates(question, findings, rule, node) && found[which].push(node));
  }
  return found;
}

/** A violation has no date, so it is new if it was not there at the last look. */
export async function violated(
  question: Asking,
  { open, judged, isBackfill, isNews }: Precedents,
): Promise<Finding[]> {
  const { lineage, moment, at: now } = question;
  if (lineage.policies.length === 0) return [];
  const findings = await findingsOf(question);
  const rules = rulesOf(question, lineage.policies);
  const violators = await violatorsOf(question, findings, rules);
  const holders = holdersOf(open);
  const fed = isBackfill ? fedAnew(moment, isNews) : undefined;
  const membersOf = (nodes: number[]): Member[] => nodes.map((node) => memberOf('violation', node));

  return rules.flatMap(({ policy: { name: policy } }, place) => {
    const findingOf = (causes: number[], all: number[], isNew: boolean): Finding => ({
      kind: 'violation',
      policy,
      severity: 'ticket',
      began: now,
      members: membersOf(all),
      causes: membersOf(causes),
      news: isNew ? membersOf(all) : [],
      owners: ownersAmong(findings.ownerOf, causes),
    });
    const [settled, history, recent]: [number[], number[], { node: number; began: Instant }[]] = [[], [], []];
    for (const node of violators[place]) {
      const holder = holders.get(memberKey(policy, memberOf('violation', node)));
      if (!holder && (!judged.includes(policy) || fed?.has(node) === false)) history.push(node);
      else if (holder && (holder.isHistoric || holder.firedAt <= now - EXPLAINS_FOR)) settled.push(node);
      else recent.push({ node, began: holder?.firedAt ?? now });
    }
    const grouped = (nodes: typeof recent): { causes: number[]; all: number[] }[] =>
      byRootCause(
        question,
        nodes.map((each) => ({ ...each, isChange: false, ...timingAt(each.began) })),
      ).map(({ causes, all }) => ({
        causes: causes.map(({ node }) => node),
        all: all.map(({ node }) => node),
      }));
    // All of history is one alert, however many ways it came about.
    const origins = grouped(history.map((node) => ({ node, began: now }))).flatMap(({ causes }) => causes);
    return [
      findingOf([], settled, false),
      findingOf(origins, history, false),
      ...grouped(recent).map(({ causes, all }) => findingOf(causes, all, true)),
    ].filter(({ members }) => members.length > 0);
  });
}
