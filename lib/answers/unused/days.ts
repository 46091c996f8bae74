import { DAY, formatDate, type Instant } from '@/lib/model/time';

/** UTC days since 1970. Reads are logged by day, so all use is judged by day. */
export type Day = number;

export const NEVER: Day = -1;

export const dayOf = (instant: Instant): Day => Math.floor(instant / DAY);

export const dateOf = (day: Day): string => formatDate(day * DAY);

/** The latest day for each of some ids. */
export class LastDays {
  private readonly days: Int32Array;

  constructor(size: number) {
    this.days = new Int32Array(size).fill(NEVER);
  }

  of(id: number): Day {
    return this.days[id] ?? NEVER;
  }

  /** Returns whether the day is later than what was known. */
  note(id: number, day: Day): boolean {
    const isLater = day > this.days[id];
    if (isLater) this.days[id] = day;
    return isLater;
  }
}
