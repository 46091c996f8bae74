import { stringify } from 'csv-stringify/sync';
import { MINUTE, type Instant } from '@/lib/model/time';
import { datastageExport } from './datastage';
import { dbtManifest, dbtRunResults } from './dbt';
import { POWER_BI_MODEL } from './power-bi';
import { ALIAS_RULE, PURVIEW_ENTITIES } from './purview';

/** What the systems before and after Databricks say, each in its own format, by the file's name. */
export function systemFiles(now: Instant): Record<string, string> {
  const built = now - 10 * MINUTE;
  return {
    'purview.json': JSON.stringify(PURVIEW_ENTITIES),
    'alias_rules.csv': stringify([ALIAS_RULE], { header: true }),
    'channel.dsx': datastageExport(),
    'manifest.json': JSON.stringify(dbtManifest(built)),
    'run_results.json': JSON.stringify(dbtRunResults(built)),
    'Channel.bim': JSON.stringify(POWER_BI_MODEL),
  };
}
