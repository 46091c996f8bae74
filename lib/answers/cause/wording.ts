import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { asCode } from '@/lib/answers/describe';
import type { Standing } from '@/lib/answers/shapes/cause';
import type { Root } from '@/lib/answers/shapes/trace';
import type { Place } from '@/lib/graph/reach';
import { counted } from '@/lib/model/wording';

export function subjectOf(nodes: VisibleNodes, { node }: Place, { column, label }: Root): string {
  return asCode(column === null ? label : `${nodes.label(node)}.${column}`);
}

interface Finding {
  subject: string;
  days: number;
  datasets: number;
  /** The suspects that are no symptom, and are fresh or explain what is. */
  causes: number;
  top: { summary: string; standing: Standing; isCurrent: boolean; symptoms: number } | undefined;
}

export function summaryOf({ subject, days, datasets, causes, top }: Finding): string {
  const period = days === 1 ? 'the day before' : `the ${days} days before`;
  if (!top) {
    return (
      `No failure or change is on record for ${subject} in ${period} (${counted(datasets, 'dataset')} examined). ` +
      'That does not show that it is right.'
    );
  }
  if (!top.isCurrent) {
    const why = top.standing === 'chronic' ? 'began earlier' : 'has healed';
    return `Nothing new that still affects ${subject} is on record in ${period}. The top suspect ${why}: ${top.summary}`;
  }
  return [
    `The likeliest cause for ${subject}: ${top.summary}`,
    ...(top.symptoms > 0 ? [`That explains ${counted(top.symptoms, 'other suspect')}.`] : []),
    ...(causes > 1 ? [`${counted(causes - 1, 'other cause')} ${causes === 2 ? 'is' : 'are'} possible.`] : []),
  ].join(' ');
}
