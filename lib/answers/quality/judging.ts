import type { VisibleLineage } from '@/lib/access/gate';
import { asking, qualityGaps, type Asking } from '@/lib/answers/asking';
import { refOf } from '@/lib/answers/describe';
import type { Gap } from '@/lib/answers/shapes/common';
import { DAYS_REMEMBERED, type QualityBadge, type Status } from '@/lib/answers/shapes/quality';
import { DAY, formatTime } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import type { Doubt } from './calm';
import { describeTrouble, lengthInWords } from './describe-trouble';
import { troubleOrderOf } from './trouble-order';
import { troublesOf, type Troubles } from './troubles';
import { Upstream } from './upstream';

/** A question about quality in the course of being answered. */
export interface Judging extends Asking {
  troubles: Troubles;
  upstream: Upstream;
}

export async function judging(lineage: VisibleLineage, at: string | undefined): Promise<Judging> {
  const question = await asking(lineage, at);
  const troubles = await troublesOf(question);
  return { ...question, troubles, upstream: Upstream.of(question, troubles) };
}

const DOUBTS: Record<Doubt, string> = {
  view: 'No checks. A view is as good as its sources.',
  no_facts: `No checks, and no write in ${DAYS_REMEMBERED} days.`,
  no_checks: 'No checks. It is written, but nothing tests it.',
  no_metrics: 'Its latest update reported no metrics, though earlier ones did.',
  unchecked_write: 'It was written after its checks last ran.',
  no_verdict: 'Its latest checks gave no verdict.',
  unheard: 'Nothing has been heard of its stream lately, nor of any other.',
};

export function statusOf({ troubles }: Judging, dataset: number): Status {
  return troubles.lastingOf(dataset)[0]?.status ?? troubles.calmOf(dataset).status;
}

function verdictOf(question: Judging, node: number): Pick<QualityBadge, 'status' | 'reason' | 'since'> {
  const { lineage, moment, troubles } = question;
  const [worst, ...others] = troubles.lastingOf(node).toSorted(troubleOrderOf(lineage.nodes));
  if (worst) {
    const { reason, began } = describeTrouble(lineage.nodes, worst);
    const more = others.length > 0 ? ` It has ${counted(others.length, 'more problem')}.` : '';
    return { status: worst.status, reason: reason + more, since: began };
  }
  const unknown = (reason: string): ReturnType<typeof verdictOf> => ({
    status: 'unknown',
    reason,
    since: null,
  });
  const role = lineage.nodes.role(node);
  if (role === 'consumer') return unknown('It has no checks of its own.');
  if (role !== 'dataset')
    return unknown('No failure of its runs is outstanding. Checks belong to its tables.');
  if (moment.gone[node]) return unknown('It is gone.');
  const calm = troubles.calmOf(node);
  if (calm.status === 'unknown') return unknown(DOUBTS[calm.doubt]);
  return { status: 'passed', reason: `${counted(calm.checks, 'check')} passed.`, since: formatTime(calm.at) };
}

/** Only for a node that is shown. */
export function badgeOf(question: Judging, node: number): QualityBadge {
  const { nodes } = question.lineage;
  return {
    ...refOf(nodes, node),
    ...verdictOf(question, node),
    upstream: question.upstream.markOf(nodes, node),
  };
}

/** What limits every verdict: sources that cannot be read, and facts that end long before the time asked about. */
export function judgingGaps(question: Asking, troubles: Troubles): Gap[] {
  const { newest_fact } = troubles.outcomes.period;
  const age = question.at - newest_fact;
  const message =
    newest_fact === 0
      ? 'No write, run or check is stored up to this time.'
      : `The newest write, run or check is ${lengthInWords(age)} old. Quality is as it stood then.`;
  return [...(age > DAY ? [{ kind: 'no_quality' as const, message }] : []), ...qualityGaps(question)];
}
