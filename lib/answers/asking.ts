import type { Lineage } from '@/lib/graph/lineage';
import type { Moment } from '@/lib/graph/moment';
import { formatTime, parseTime, type Instant } from '@/lib/model/time';
import type { Gap, Stamp } from './shapes/common';

/** A question in the course of being answered. */
export interface Asking {
  lineage: Lineage;
  moment: Moment;
  at: Instant;
}

export async function asking(lineage: Lineage, atText: string | undefined): Promise<Asking> {
  const at = atText === undefined ? Date.now() : parseTime(atText);
  return { lineage, at, moment: await lineage.momentAt(at) };
}

function storeGaps({ lineage, moment }: Asking): Gap[] {
  const gaps = lineage.sources
    .filter(({ state }) => state !== 'ok')
    .map(({ source, state, message }): Gap => ({
      kind: state === 'failing' ? 'source_failing' : 'source_missing',
      message: message ?? `${source} could not be read.`,
    }));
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
    },
    gaps: [...gaps, ...storeGaps(question)],
  };
}
