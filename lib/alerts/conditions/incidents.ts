/** Breaking changes, and failed or late datasets that matter. One may explain another, so they are judged together. */
import type { Finding } from '@/lib/alerts/life-cycle';
import { memberOf, type Member, type Note } from '@/lib/alerts/records';
import type { Asking } from '@/lib/answers/asking';
import { timingAt, timingOf } from '@/lib/answers/cause/timing';
import { describeChange } from '@/lib/answers/changes/describe-change';
import { asCode } from '@/lib/answers/describe';
import { ownersOf } from '@/lib/answers/owners';
import { dependantsOf, forEachReached } from '@/lib/answers/quality/dependence';
import { describeTrouble } from '@/lib/answers/quality/describe-trouble';
import type { Trouble } from '@/lib/answers/quality/trouble';
import { impartialOrderOf } from '@/lib/answers/quality/trouble-order';
import { troublesOf } from '@/lib/answers/quality/troubles';
import type { Moment } from '@/lib/graph/moment';
import type { AlertKind } from '@/lib/model/alerts';
import type { Instant } from '@/lib/model/time';
import type { Breakage } from './breakages';
import { byRootCause, type Group, type Suspect } from './grouping';
import { ownersAmong } from './owners';

/** Further causes of one alert are told without their evidence. */
const NOTED = 10;

type Wrong = Suspect & { member: Member } & (
    { trouble: Trouble; breakage?: undefined } | { breakage: Breakage; trouble?: undefined }
  );

function atOrAbove(moment: Moment, datasets: Set<number>): Set<number> {
  const { adjacency } = moment.datasetGraph('up');
  const met = new Set(datasets);
  for (const node of met) adjacency.forEach(node, moment.holds, (source) => met.add(source));
  return met;
}

async function troubled(question: Asking, critical: Set<number>): Promise<Wrong[]> {
  if (critical.size === 0) return [];
  const troubles = await troublesOf(question);
  const order = impartialOrderOf(question.lineage.nodes);
  return [...atOrAbove(question.moment, critical)].flatMap((node) => {
    const lasting = troubles.lastingOf(node);
    const trouble = lasting.toSorted(order).at(0);
    if (!trouble || trouble.status === 'warned') return [];
    const { began, process: job } = trouble;
    const timing = timingOf(question.lineage.nodes, trouble, lasting);
    return { node, member: memberOf('trouble', node), isChange: false, began, job, trouble, ...timing };
  });
}

function changed(breakage: Breakage): Wrong {
  const [{ node, at, after }] = breakage.changes;
  return {
    node,
    member: memberOf('change', node, at),
    isChange: true,
    began: at,
    breakage,
    ...timingAt(after ?? at),
  };
}

/** Where its harm starts. */
const harmedBy = ({ node, breakage }: Wrong): number[] => breakage?.broken ?? [node];

/** For each of some nodes, the critical datasets at or below it. */
function criticalBelow(moment: Moment, critical: Set<number>, nodes: number[]): Map<number, number[]> {
  const sources = [...new Set(nodes)];
  const below = sources.map((node) => (critical.has(node) ? [node] : []));
  if (critical.size > 0 && sources.length > 0)
    forEachReached(
      dependantsOf(moment),
      sources,
      (source, node) => critical.has(node) && below[source].push(node),
    );
  return new Map(sources.map((node, place) => [node, below[place]]));
}

function noteOf(question: Asking, { member, node, trouble, breakage }: Wrong): Note {
  const { nodes } = question.lineage;
  if (trouble) {
    const tells = [node, trouble.process ?? node, 'check' in trouble ? trouble.check.of : node];
    return {
      member,
      text: `${asCode(nodes.spelling(node))}: ${describeTrouble(nodes, trouble).reason}`,
      tells,
    };
  }
  const { changes } = breakage;
  const more = changes.length > 1 ? ` It is one of ${changes.length} changes to that table.` : '';
  const tells = [
    ...new Set([node, ...changes.flatMap(({ statedOf = node, names = [] }) => [statedOf, ...names])]),
  ];
  return { member, text: describeChange(question, changes[0]).summary + more, tells };
}

function kindOf({ trouble }: Wrong): AlertKind {
  if (!trouble) return 'schema_change';
  return trouble.status === 'failed' ? 'failure' : 'lateness';
}

export interface Circumstances {
  critical: Set<number>;
  breakages: Breakage[];
  isNews(began: Instant): boolean;
  /** Then a write that seems overdue may only be unheard of. */
  isSyncDown: boolean;
}

export async function incidents(question: Asking, circumstances: Circumstances): Promise<Finding[]> {
  const { moment, lineage } = question;
  const { byLot } = lineage.nodes;
  const { critical, breakages, isNews, isSyncDown } = circumstances;
  const groups = byRootCause(question, [...breakages.map(changed), ...(await troubled(question, critical))]);
  if (groups.length === 0) return [];
  const ownerOf = await ownersOf(question);
  const below = criticalBelow(
    moment,
    critical,
    groups.flatMap(({ all }) => all.flatMap(harmedBy)),
  );
  const criticalsOf = (wrong: Wrong): number[] => harmedBy(wrong).flatMap((node) => below.get(node) ?? []);

  /** A new type often does no harm, and lateness above a critical dataset may pass. Each pages once it shows there. */
  function isUrgent(wrong: Wrong): boolean {
    if (wrong.trouble) return wrong.trouble.status === 'failed' || critical.has(wrong.node);
    return (
      wrong.breakage.changes[0].kind !== 'column_retyped' &&
      (critical.has(wrong.node) || criticalsOf(wrong).length > 0)
    );
  }

  function findingOf({ causes, all }: Group<Wrong>): Finding {
    const affected = new Set<number>();
    for (const wrong of all) for (const node of criticalsOf(wrong)) affected.add(node);
    for (const { breakage } of all) for (const node of breakage?.broken ?? []) affected.add(node);
    const drawn = new Set(causes.toSorted((a, b) => byLot(a.node, b.node)).slice(0, NOTED));
    const noted = causes.filter((cause) => cause.isChange || drawn.has(cause));
    return {
      kind: kindOf(causes[0]),
      severity: all.some(isUrgent) ? 'page' : 'ticket',
      began: Math.min(...causes.map(({ began }) => began)),
      members: all.map(({ member }) => member),
      causes: [...new Set([...noted, ...causes])].map(({ member }) => member),
      news: all.filter(({ began }) => isNews(began)).map(({ member }) => member),
      notes: noted.map((wrong) => noteOf(question, wrong)),
      owners: ownersAmong(
        ownerOf,
        causes.flatMap(({ node, job }) => [node, job ?? node]),
      ),
      // Only the first are kept.
      affected: [...affected].sort(byLot),
      isDoubtful: isSyncDown && all.every(({ trouble }) => trouble?.status === 'late'),
    };
  }
  return groups.map(findingOf);
}
