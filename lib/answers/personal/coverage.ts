import { z } from 'zod';
import type { Asking } from '@/lib/answers/asking';
import type { Coverage } from '@/lib/answers/shapes/personal';
import type { Spans } from '@/lib/graph/spans';
import { attributeNamed } from '@/lib/model/attributes';
import { EVIDENCE, type Evidence } from '@/lib/model/personal';
import { formatTime, type Instant } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';

const beginning = z.object({ name: z.string(), since: z.number().nullable() });

/** From when each kind of evidence starts, of those that had by the time asked about. */
export async function coverageOf({ lineage, moment, at }: Asking): Promise<Coverage> {
  const { version } = moment;
  const { links, spans, derivations } = lineage.timeline;
  const earliest = ({ from, link }: Spans): Instant =>
    from.reduce(
      (first, time, span) => (time < first && links.kind(link[span]) !== 'listed' ? time : first),
      Infinity,
    );
  const starts = await lineage.shared(
    `coverage ${version}`,
    async (store): Promise<Record<Evidence, Instant>> => {
      const rows = await queryAll(store, statement('queries/personal/beginnings'), { version }, beginning);
      const since = (name: string): Instant =>
        Math.min(...rows.flatMap((row) => (attributeNamed(row.name) === name ? (row.since ?? []) : [])));
      return {
        lineage: earliest(spans),
        sql: earliest(derivations),
        tags: Math.min(since('table_tags'), since('column_tags')),
        classification: since('column_classes'),
        masks: since('column_masks'),
        decisions: since('decisions'),
        reads: since('reads'),
      };
    },
  );
  return Object.fromEntries(
    EVIDENCE.map((kind) => [kind, starts[kind] <= at ? formatTime(starts[kind]) : null]),
  ) as Coverage;
}
