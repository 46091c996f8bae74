/** A snapshot's compiled SQL is only its query. dbt adds the columns that keep the history. */
import { z } from 'zod';
import { optionalText } from './artifacts';

export const snapshotConfig = z.object({
  unique_key: z.unknown().optional(),
  updated_at: optionalText,
  hard_deletes: optionalText,
  snapshot_meta_column_names: z.record(z.string(), z.string().nullable()).nullish(),
});

/** A select list over the snapshot's query. */
export function snapshotColumns(config: z.infer<typeof snapshotConfig>): string {
  const updated = config.updated_at ?? 'current_timestamp';
  const keys = [config.unique_key].flat().filter((key) => typeof key === 'string');
  const columns = {
    dbt_scd_id: `md5(${[...keys, updated].join(" || '|' || ")})`,
    dbt_updated_at: updated,
    dbt_valid_from: updated,
    dbt_valid_to: `nullif(${updated}, ${updated})`,
    ...(config.hard_deletes === 'new_record' && { dbt_is_deleted: "'False'" }),
  };
  return Object.entries(columns)
    .map(([name, sql]) => `${sql} AS ${config.snapshot_meta_column_names?.[name] ?? name}`)
    .join(', ');
}
