import { DAY, HOUR, MINUTE, tryParseTime } from '@/lib/model/time';

const UTC = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' });
const RELATIVE = new Intl.RelativeTimeFormat('en');
const UNITS = [
  ['year', 365 * DAY],
  ['month', 30 * DAY],
  ['day', DAY],
  ['hour', HOUR],
  ['minute', MINUTE],
] as const;

/** Always UTC, so that everyone on a ticket reads the same time. Text that is no time is left as it is. */
export function formatMoment(time: string): string {
  const instant = tryParseTime(time);
  return instant === undefined ? time : `${UTC.format(instant)} UTC`;
}

export function formatAge(time: string): string {
  const elapsed = Date.now() - Date.parse(time);
  const unit = UNITS.find(([, length]) => Math.abs(elapsed) >= length);
  return unit ? RELATIVE.format(-Math.trunc(elapsed / unit[1]), unit[0]) : 'just now';
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${milliseconds} ms`;
  const seconds = Math.floor((milliseconds % MINUTE) / 1000);
  const minutes = Math.floor((milliseconds % HOUR) / MINUTE);
  if (milliseconds < MINUTE) return `${seconds} s`;
  if (milliseconds < HOUR) return `${minutes} min ${seconds} s`;
  return `${Math.floor(milliseconds / HOUR)} h ${minutes} min`;
}
