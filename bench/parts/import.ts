import path from 'node:path';
import type { Part } from '../bench';
import { literal, withDuckDb } from '../duckdb';
import { duration, times, whole } from '../report';
import { inTurn, medianMs, timed } from '../timing';

/** The least that any import must do. The groups are only counted: nothing is stored. */
const floorOf = (folder: string): string => `
  SELECT count(*), max(first_seen), min(last_seen) FROM (
    SELECT min(event_time) AS first_seen, max(event_time) AS last_seen
    FROM read_parquet(${literal(path.join(folder, '*_lineage*.parquet'))}, union_by_name = true)
    GROUP BY source_table_full_name, source_column_name, target_table_full_name, target_column_name, entity_type, entity_id
  )`;

export const importing: Part = async ({ lakehouse, store }) => {
  const floor = medianMs(
    await inTurn([1, 2, 3], () =>
      withDuckDb(':memory:', (db) => timed(() => db.run(floorOf(lakehouse.export)))),
    ),
  );
  const { ms } = await store();
  const rate = lakehouse.counts.rows / (ms / 1000);
  return [
    {
      measure: 'Import, against DuckDB reading and grouping the same lineage',
      result: `${times(ms / floor)}: ${duration(ms)} against ${duration(floor)}`,
      target: { text: 'within 5×', met: ms <= 5 * floor },
    },
    {
      measure: 'Import rate',
      result: `${whole(rate)} rows/s`,
      target: { text: '500,000 rows/s', met: rate >= 500_000 },
    },
  ];
};
