/** The existing question, with its input and its page, that answers each intent. */
import { asCode } from '@/lib/answers/describe';
import type { Reading } from '@/lib/answers/shapes/english';
import { withQuery } from '@/lib/model/addresses';
import { DAY, formatDate, formatTime, type Instant } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { Declined } from './declined';
import type { Intent } from './intents';
import { details } from './plans/details';
import { cause, coverage, freshness, missing, quality, unused } from './plans/health';
import { changes, derivation, impact, lineage, provenance, readers, trace, writers } from './plans/lineage';
import { erasure, personal, personalReaders, record, violations } from './plans/personal';
import type { Input, Meant, Plan } from './plans/plan';
import { NO_FORECAST } from './refusals';
import type { Times } from './times';

export const PLANS: Record<Intent, (meant: Meant) => Plan> = {
  up: (meant) => trace('up', meant),
  down: (meant) => trace('down', meant),
  isUpstream: (meant) => trace('down', meant),
  isDownstream: (meant) => trace('up', meant),
  writes: (meant) => trace('down', meant),
  lineage,
  impact,
  changes,
  derivation,
  provenance,
  runs: provenance,
  writers,
  readers,
  owner: ({ roots }) => details(roots[0], 'owner'),
  tags: ({ roots }) => details(roots[0], 'tags'),
  columns: ({ roots }) => details(roots[0], 'columns'),
  details: ({ roots }) => details(roots[0], 'all'),
  meaning: (meant) => (meant.roots[0].column === null ? details(meant.roots[0], 'all') : derivation(meant)),
  cause,
  quality,
  failing: quality,
  unused,
  missing,
  coverage,
  freshness,
  personal,
  violations,
  record,
  erasure,
  personalReaders,
  search: ({ text = '' }) => ({
    said: `A search for ${asCode(text)}`,
    question: 'search',
    input: { q: text },
    page: '/',
  }),
};

function timeSaid(time: Instant): string {
  if ((time + 1) % DAY === 0) return `the end of ${formatDate(time)}`;
  return time % DAY === 0 ? formatDate(time) : `${formatDate(time)} ${formatTime(time).slice(11, 16)} UTC`;
}

function periodOf(plan: Plan, times: Times): { input: Input; said: string } {
  const end = times.at ?? times.now;
  const since = times.since ?? (plan.days === undefined ? undefined : end - plan.days * DAY);
  const input =
    since === undefined ? {} : (plan.period?.(since, Math.max(1, Math.round((end - since) / DAY))) ?? {});
  if (since === undefined || Object.keys(input).length === 0) return { input, said: '' };
  return {
    input,
    said: input.days ? `, over ${counted(Number(input.days), 'day')}` : `, since ${timeSaid(since)}`,
  };
}

export const typable = (name: string): string => (/^[\w./:`-]+$/.test(name) ? name : `"${name}"`);

/** Where a reading is worded otherwise than a question is. */
const AS_ASKED: Record<string, string> = {
  ', over ': ', over the last ',
  ', with ': ' with ',
  'in names that hold ': 'in ',
  'the outside job ': 'the job ',
};

/** A reading as a question that can be typed, and that is read as it. */
export function questionFor({ said }: Reading): string {
  return Object.entries(AS_ASKED)
    .reduce((text, [words, asked]) => text.replace(words, asked), said)
    .replace(/(`+) ?(.+?) ?\1(?!`)/g, (_, __, name: string) => typable(name));
}

export function readingOf(plan: Plan, times: Times): Reading {
  const { question, input, part = null, page, view = input } = plan;
  // A change that is planned for next week hits what is there today.
  if (question !== 'impact' && times.isFuture) throw new Declined(NO_FORECAST);
  // Today's answer is not last week's.
  const isPast = times.at === undefined && (times.since ?? times.now) < times.now - 2 * DAY;
  if (question !== 'impact' && (times.isPeriod || isPast) && !plan.period)
    throw new Declined(
      'That answer is of one moment, not of a period. Ask it "as of" a day, or without a time.',
    );
  if (plan.isTimeless && times.at !== undefined) throw new Declined('That answer is only of the present.');
  const period = periodOf(plan, times);
  const when = { ...period.input, at: times.at === undefined ? undefined : formatTime(times.at) };
  const given = Object.entries({ ...input, ...when }).filter(([, value]) => value !== undefined);
  return {
    said: `${plan.said}${period.said}${times.at === undefined ? '' : `, as of ${timeSaid(times.at)}`}`,
    question,
    input: Object.fromEntries(
      given.map(([key, value]) => [key, Array.isArray(value) ? value : String(value)]),
    ),
    part,
    link: withQuery(page, { ...view, ...when }),
  };
}
