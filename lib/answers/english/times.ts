/** The times in a question, such as "since Tuesday". Days are UTC, as everywhere else. */
import type { ParsedComponents, ParsedResult } from 'chrono-node';
import { DAY, startOfDay, type Instant } from '@/lib/model/time';
import { Declined } from './declined';

interface Named {
  /** The start of a period that was named. */
  since?: Instant;
  /** Its end, or the one time that was named. Undefined is now. */
  at?: Instant;
  /** The question needs a period, not only a time. */
  isPeriod: boolean;
  isFuture: boolean;
}

/** One time in a message: where it stands, and the word such as "since" that leads it. */
type NamedTime = Named & { typed: string; index: number; lead: string };

export interface Times extends Named {
  now: Instant;
  /** A past time that an aside names, and that is taken to be no part of the question. */
  aside?: string;
}

/** Names, in which a date is no time: `sales_2026`, or anything in quotes. A time in ISO form is none. */
const NAME = /`[^`]*`|"[^"]*"|(?<!\S)(?!\d{4}-\d\d-\d\d)\S*[\p{L}\p{N}][_./]+[\p{L}\p{N}]*\p{L}\S*|\S*_\S*/gu;
const LEAD =
  /\b(since|after|from|compared (?:with|to)|between|as of(?: the end of)?|as at|back on|back in|before|until|on|at|in|for|(?<!falls? )over|during|within)\s+(?:the\s+)?$/i;
const UP_TO_NOW =
  /^(?:(?:in|for|over|during|within) )?(?:the )?(?:last|past|this|previous)\b(?! night| \w+day)/i;
/** Words that the parser takes for times, and that are more often something else. */
const NO_TIME =
  /^(?:now|second|a second|(?:at )?\d+|(?:the |an? |for an? )?(?:day|week|month|year|night|morning|evening|afternoon))$/i;
/** These are times only after a word such as "since". */
const SHORT = /^(?:may|sat|sun|mon|wed|mar)$/i;
/** After these, a lone month or weekday is a name: "above march", "the Monday review dashboard". */
const BEFORE_A_NAME = /\b(?:the|above|below|feeds|drop|(?<!as )of)\s+$/i;
/** In "I have to explain it on Monday" and "if I drop it on Monday", the day is yet to come. */
const A_PLAN =
  /\b(?:(?:I|we)(?: have to| must| will|['’]ll)|(?<!(?:check|see|know|me|wondering) )if) [^,.?!]*$/i;

/** Days that have one date everywhere, as month and day. "Christmas" alone is a season, but for a bound. */
const HOLIDAYS: Record<string, [number, number]> = {
  'christmas eve': [12, 24],
  'christmas day|(?<=(?:since|before) )christmas(?! eve)': [12, 25],
  'boxing day': [12, 26],
  "new year['’]?s eve": [12, 31],
  "new year['’]?s day": [1, 1],
};
const HOLIDAY_PARSERS = Object.entries(HOLIDAYS).map(([name, [month, day]]) => ({
  pattern: () => new RegExp(`\\b(?:${name})\\b`, 'i'),
  extract: () => ({ month, day }),
}));

function isTime(text: string, before: string): boolean {
  const isName = /^(?!yesterday|today)\w+$/i.test(text) && BEFORE_A_NAME.test(before);
  return !isName && !NO_TIME.test(text) && (!SHORT.test(text) || LEAD.test(before));
}

/** Where a period of the calendar that holds `now` starts. Weeks start on Monday. */
function startOfThis(unit: string, now: Instant): Instant {
  const date = new Date(now);
  if (unit === 'week') return startOfDay(now) - ((date.getUTCDay() + 6) % 7) * DAY;
  const month = date.getUTCMonth();
  return Date.UTC(date.getUTCFullYear(), { month, quarter: month - (month % 3) }[unit] ?? 0);
}

/** The first and last instant of what was named. A weekday or a date without a year is the latest that has been. */
function extentOf(named: ParsedComponents, now: Instant, mayBeFuture: boolean): [Instant, Instant] {
  const date = named.date();
  const isMonth = named.isCertain('month') && !named.isCertain('day') && !named.isCertain('weekday');
  if (!mayBeFuture && startOfDay(date.getTime()) > now) {
    if (named.isCertain('weekday') && !named.isCertain('day')) date.setUTCDate(date.getUTCDate() - 7);
    else if (!named.isCertain('year')) date.setUTCFullYear(date.getUTCFullYear() - 1);
  }
  if (named.isCertain('hour')) return [date.getTime(), date.getTime()];
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), startOfDay(date.getTime())];
  return isMonth ? [Date.UTC(year, month), Date.UTC(year, month + 1) - 1] : [day, day + DAY - 1];
}

function timesOf({ text, start, end }: ParsedResult, lead: string, now: Instant): Named {
  const period = { isPeriod: true, isFuture: false };
  const unit = /\bthis (week|month|quarter|year)$/i.exec(text)?.[1].toLowerCase();
  if (unit) return { ...period, since: startOfThis(unit, now) };
  if (/^last night$/i.test(text)) return { isPeriod: false, isFuture: false, since: startOfDay(now) - DAY };
  const named = start.date().getTime();
  const isLength = /^(?:in|for|within) /i.test(text) && named > now;
  if (isLength) return { ...period, since: 2 * now - named };
  if (UP_TO_NOW.test(text) && !lead.startsWith('as ') && !/morning|afternoon|evening/i.test(text))
    return { ...period, since: named, isPeriod: lead !== '' || /\d/.test(text) };
  const mayBeFuture = /\bnext\b/i.test(text);
  const [first, last] = extentOf(start, now, mayBeFuture);
  const upTo = (time: Instant): Instant | undefined => (time < now ? time : undefined);
  if (first > now) return { isPeriod: false, isFuture: true };
  if (end) return { ...period, since: first, at: upTo(extentOf(end, now, mayBeFuture)[1]) };
  if (/^(?:since|after|from|between|compared.*)$/.test(lead)) return { ...period, since: first };
  if (lead === 'before') return { isPeriod: false, isFuture: false, at: first };
  const isInstant = first === last || /^as |^until$/.test(lead);
  return { isPeriod: false, isFuture: false, since: isInstant ? undefined : first, at: upTo(last) };
}

/** The times of a question, and its text with blanks in their place. */
export async function readTimes(
  question: string,
  now: Instant,
): Promise<{ named: NamedTime[]; rest: string }> {
  const unclear = /(?<!\S)\d{1,2}(?:[./]\d{1,2}[./]\d{2,4}|\/\d{1,2})\b/.exec(question);
  if (unclear)
    throw new Declined(`${unclear[0]} may be day first or month first. Write it as 2026-03-05 or 5 March.`);
  // Loaded here, so that other commands start without it.
  const { casual, Chrono } = await import('chrono-node/en');
  const plain = question.replace(NAME, (name) => '#'.repeat(name.length));
  const found = new Chrono({ parsers: [...HOLIDAY_PARSERS, ...casual.parsers], refiners: casual.refiners })
    .parse(plain, { instant: new Date(now), timezone: 0 })
    .filter(({ text, index }) => isTime(text, plain.slice(0, index)));
  let rest = question;
  const named = found.map((result) => {
    const before = LEAD.exec(plain.slice(0, result.index));
    const [index, to] = [before?.index ?? result.index, result.index + result.text.length];
    // The parser takes in a comma beside a weekday, but that ends a clause.
    const blank = question.slice(index, to).replace(/(?!^,|,$)[^]/g, ' ');
    rest = rest.slice(0, index) + blank + rest.slice(to);
    const lead = before?.[1].toLowerCase() ?? '';
    return {
      typed: question.slice(index, to).replace(/^, *|,$/g, ''),
      index: index + blank.indexOf(' '),
      lead,
      ...timesOf(result, lead, now),
    };
  });
  return { named, rest };
}

/** What the times come to. In "I was away last week: what changed since Monday?", the first is only an aside. */
export function timesMeant(
  named: NamedTime[],
  text: string,
  now: Instant,
  isInAside: (index: number) => boolean,
): Times {
  const [only] = named;
  if (named.length === 1 && /\bsince then\b/i.test(text))
    return { since: only.since ?? only.at, isPeriod: true, isFuture: only.isFuture, now };
  const isBound = ({ isPeriod, lead }: NamedTime): boolean => isPeriod || /^(?:as |until)/.test(lead);
  const isPlanned = (time: NamedTime): boolean => !isBound(time) && A_PLAN.test(text.slice(0, time.index));
  const asked = named.filter((time) => !isInAside(time.index) && !isPlanned(time));
  const meant = asked.length > 0 ? asked : named.filter(isBound);
  const [first = { isPeriod: false, isFuture: false }, second] = meant;
  if (meant.length === 2 && meant[0].lead === 'between') return { ...first, at: second.at, now };
  if (meant.length > 1 && !meant.every(({ isFuture }) => isFuture))
    throw new Declined('That names several times. Give one, or a period such as "between 1 and 5 March".');
  const isPast = ({ since, at }: Named): boolean => (since ?? at ?? now) < startOfDay(now);
  const aside = named.find((time) => isPast(time) && !meant.some(({ index }) => index >= time.index));
  return { ...first, now, aside: aside?.typed };
}
