import type { VisibleLineage } from '@/lib/access/gate';
import type { Moment } from '@/lib/graph/moment';
import { Problem } from '@/lib/model/errors';
import { formatTime, parseTime, type Instant } from '@/lib/model/time';
import { requireKept } from './horizon';
import type { Gap, Stamp } from './shapes/common';

/** A question in the course of being answered. */
export interface Asking {
  lineage: VisibleLineage;
  moment: Moment;
  at: Instant;
  /** No time was asked for. */
  isNow: boolean;
}

/** As much of a question as a reading of the store takes, so that a version can be read before it shows. */
export type AskingStore = Omit<Asking, 'moment'> & { moment: Pick<Moment, 'version'> };

/** For a time that an answer looks back to, which may lie before the horizon. */
export async function askingAt(lineage: VisibleLineage, at: Instant): Promise<Asking> {
  return { lineage: await lineage.asOf(at), at, isNow: false, moment: await lineage.momentAt(at) };
}

/** An answer goes on with the `lineage` that this gives, which is as of the time asked about. */
export async function asking(lineage: VisibleLineage, atText: string | undefined): Promise<Asking> {
  if (atText === undefined) {
    const at = Date.now();
    return { lineage, at, isNow: true, moment: await lineage.momentAt(at) };
  }
  const question = await askingAt(lineage, parseTime(atText));
  requireKept('at', question.at, lineage.head.horizon);
  return question;
}

/** The start of a period that ends at the time asked about. */
export function earlierTime({ at }: Asking, text: string): Instant {
  const since = parseTime(text);
  if (since <= at) return since;
  throw new Problem('bad_input', `since (${formatTime(since)}) must not be after at (${formatTime(at)}).`);
}

/** The same, for an answer that shows the lineage of that time. */
export function comparedTime(question: Asking, text: string): Instant {
  const since = earlierTime(question, text);
  requireKept('since', since, question.lineage.head.cut);
  return since;
}

const WITHOUT_CAUSE = {
  all: {
    source_failing: 'A source of lineage is failing, so this may be out of date. An admin can see why.',
    source_missing: 'Headwater may not read some sources, so this may be incomplete. An admin can see which.',
  },
  quality: {
    source_failing:
      'A source of quality results is failing, so this may be out of date. An admin can see why.',
    source_missing:
      'Headwater may not read some quality results, so a failed check may be missing. An admin can see which.',
  },
  dashboards: {
    source_failing:
      'Dashboards cannot be read, so metrics may be missing or out of date. An admin can see why.',
    source_missing:
      'Headwater may not read some dashboards, so metrics may be missing or out of date. An admin can see why.',
  },
  personal: {
    source_failing:
      'A source of column masks or classification results is failing, so this may be out of date. An admin can see why.',
    source_missing:
      'Headwater may not read column masks or classification results, so some may be missing. An admin can see which.',
  },
};

export function sourceGaps({ sources }: VisibleLineage, scope: keyof typeof WITHOUT_CAUSE): Gap[] {
  const unread = sources
    .filter(({ gapIn }) => gapIn === scope)
    .map(({ state, message }): Gap => {
      const kind = state === 'failing' ? 'source_failing' : 'source_missing';
      return { kind, message: message ?? WITHOUT_CAUSE[scope][kind] };
    });
  return [...new Map(unread.map((gap) => [gap.message, gap])).values()];
}

/** The unread sources that only an answer on quality lacks. */
export function qualityGaps({ lineage }: Asking): Gap[] {
  return sourceGaps(lineage, 'quality');
}

function storeGaps({ lineage, moment }: Asking): Gap[] {
  const gaps = sourceGaps(lineage, 'all');
  if (moment.spans.length === 0)
    gaps.push({ kind: 'no_lineage', message: 'No lineage is stored for this time.' });
  return gaps;
}

/** The time asked about, the age of the data, and the answer's own gaps with those of the store. */
export function stampOf(question: Asking, gaps: Gap[] = []): Stamp {
  const { newest_event, committed_at } = question.lineage.head;
  return {
    at: formatTime(question.at),
    data: {
      newest_event: newest_event === null ? null : formatTime(newest_event),
      updated: committed_at === null ? null : formatTime(committed_at),
      version: question.moment.version,
    },
    gaps: [...gaps, ...storeGaps(question)],
  };
}
