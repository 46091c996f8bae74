import type { Gap, Stamp } from '@/lib/answers/shapes/common';
import { counted } from '@/lib/model/wording';
import { isHidden } from './hidden';
import { formatMoment } from './times';

/** What a link and a ticket need of an answer. */
export interface Shared extends Stamp {
  /** Markdown. */
  summary: string;
  gaps: (Gap & { side?: string })[];
}

/** The page's address, following the present; or pinned to an answer's time, with the store's version then. */
export function linkTo(address: string, frozen?: Stamp): string {
  const url = new URL(address);
  // A placeholder means nothing to a reader with other rights.
  const selection = ['selected', 'from'];
  if (selection.some((key) => isHidden(url.searchParams.get(key))))
    for (const key of selection) url.searchParams.delete(key);
  for (const key of ['at', 'version']) url.searchParams.delete(key);
  if (frozen) {
    url.searchParams.set('at', frozen.at);
    url.searchParams.set('version', String(frozen.data.version));
  }
  return url.href;
}

/** The page's own words for what is hidden speak to the viewer, who is not the ticket's reader. */
function lineOf({ kind, message, count, side }: Shared['gaps'][number]): string {
  if (kind !== 'hidden') return `- ${message}`;
  if (count === undefined)
    return '- Whoever copied this may not see everything, and only what they see is counted.';
  return `- Hidden from whoever copied this: ${counted(count, 'name')}${side ? ` ${side}` : ''}.`;
}

/**
 * Markdown: the answer, its gaps, and a link that will show the same later. A ticket is read without Headwater's
 * checks, so it holds no tags: nothing in it says which columns hold personal data.
 */
export function ticketText(subject: string, answer: Shared, address: string): string {
  return [
    answer.summary,
    ...(answer.gaps.length > 0 ? ['Not covered:', answer.gaps.map(lineOf).join('\n')] : []),
    `[${subject} as of ${formatMoment(answer.at)}](<${linkTo(address, answer)}>)`,
  ].join('\n\n');
}
