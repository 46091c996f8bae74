import { z } from 'zod';
import { Problem } from './errors';

/** Milliseconds since 1970, UTC. */
export type Instant = number;

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The end of a span that still holds. */
export const OPEN_END: Instant = Number.MAX_SAFE_INTEGER;

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/i;

const calendarDate = z.iso.date();

/** Reads an ISO 8601 date or time, as UTC unless it says otherwise. */
export function tryParseTime(text: string): Instant | undefined {
  const match = ISO_TIME.exec(text.trim());
  if (!match) return undefined;
  const [, date, clock = '00:00', seconds = ':00', offsetHours = '+00', offsetMinutes = '00'] = match;
  // Date.parse would roll 30 February over into March.
  if (!calendarDate.safeParse(date).success) return undefined;
  const instant = Date.parse(`${date}T${clock}${seconds}${offsetHours}:${offsetMinutes}`);
  return Number.isNaN(instant) ? undefined : instant;
}

const notATime = (text: unknown): string =>
  `${JSON.stringify(text)} is not an ISO 8601 date or time, such as 2026-03-05 or 2026-03-05T14:30:00Z`;

export function parseTime(text: string): Instant {
  const instant = tryParseTime(text);
  if (instant === undefined) throw new Problem('bad_input', notATime(text));
  return instant;
}

export const timeText = z
  .string()
  .refine((text) => tryParseTime(text) !== undefined, { error: (issue) => notATime(issue.input) });

export function formatTime(instant: Instant): string {
  return new Date(instant).toISOString();
}

/** Such as 2026-03-05. */
export const formatDate = (instant: Instant): string => formatTime(instant).split('T')[0];

export const startOfDay = (instant: Instant): Instant => Math.floor(instant / DAY) * DAY;

/** The first position in ascending times that is later than `time`. */
export function firstAfter(times: ArrayLike<Instant>, time: Instant): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}
