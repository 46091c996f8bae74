/**
 * Some summaries count the whole, whatever narrows the list, since a page shows them above its filters. Where no
 * filter is in sight, that reads as the answer, so these say first what the narrower question found.
 */
import type { Pii } from '@/lib/answers/shapes/personal';
import type { Failing } from '@/lib/answers/shapes/quality';
import type { Unused } from '@/lib/answers/shapes/unused';
import { counted } from '@/lib/model/wording';

/** The parameters that the question was asked with. */
type Narrowing = Partial<Record<'filter' | 'status', string | string[]>>;

function led(count: number, noun: string, terms: Narrowing, whole: string): string {
  const { filter, status } = terms;
  const said = [...(status ? [`the status ${status}`] : []), ...(filter ? [`"${filter}"`] : [])];
  if (said.length === 0) return whole;
  const found = count === 0 ? `No ${noun}` : counted(count, noun);
  return `${found} ${count > 1 ? 'match' : 'matches'} ${said.join(' and ')}. In all: ${whole}`;
}

export const failingSummary = ({ matched, summary }: Failing, asked: Narrowing): string =>
  led(matched, 'troubled dataset', asked, summary);

export const unusedSummary = ({ matched, level, summary }: Unused, asked: Narrowing): string =>
  led(matched, level === 'tables' ? 'unused table' : 'unused column', asked, summary);

/** Its own summary is narrowed by all else. */
export const piiSummary = ({ matched, summary }: Pii, { status }: Narrowing): string =>
  led(matched.findings, 'column', { status }, summary);
