import { z } from 'zod';
import { foldCase, splitParts } from '@/lib/model/names';
import { DAY, HOUR } from '@/lib/model/time';
import { type Environment, parseEnvironment, storeSchema } from '@/lib/store/databricks/settings';

/** One metastore's system tables: a catalog laid out like `system`, or one schema that holds views of them all. */
export interface SourceCatalog {
  catalog: string;
  schema?: string;
  /** Set where the place is one table: a pipeline's published event log. */
  table?: string;
}

export interface SyncSettings {
  /** The first is the home metastore's. */
  sources: SourceCatalog[];
  eventLogs: SourceCatalog[];
  /** Whether to read the workspace's dashboards. */
  dashboards: boolean;
  /** Whether to read external lineage, and the connections of foreign catalogs. */
  externalLineage: boolean;
  federation: boolean;
  /** Whether to take finished statements from the Query History API. */
  historyApi: boolean;
  /** How far back the first sync reads, in milliseconds. */
  lookBack: number;
  /** How much of what was read last time is read again, in milliseconds. */
  overlap: number;
  /** Case-folded catalogs. None included means all. */
  included: string[];
  excluded: string[];
  /** Case-folded `catalog.schema`, where the store is on the warehouse: Headwater's own work is no lineage. */
  storeSchema: string | undefined;
}

/** Names separated by commas, each as its parts. */
function nameList(maxParts: number, error: string): z.ZodType<string[][], string> {
  const part = z.string().regex(/^[^\s./*;]+$/, error);
  return z
    .string()
    .transform((text) =>
      text.split(',').flatMap((name) => (name.trim() ? [splitParts(foldCase(name.trim()))] : [])),
    )
    .pipe(z.array(z.array(part, error).max(maxParts, error)).min(1, error));
}

function between(low: number, high: number): z.ZodType<number> {
  const error = `must be a number from ${low} to ${high}`;
  return z.coerce.number(error).min(low, error).max(high, error);
}

const catalogs = nameList(1, 'must be whole catalog names, separated by commas').transform((names) =>
  names.flat(),
);

const TABLES_ERROR = 'must be catalog.schema.table names, separated by commas';
const tables = nameList(3, TABLES_ERROR).refine(
  (names) => names.every((parts) => parts.length === 3),
  TABLES_ERROR,
);

const onOrOff = z.enum(['on', 'off'], 'must be on or off').default('on');

const variables = z.object({
  HEADWATER_SOURCE_CATALOGS: nameList(
    2,
    'must be catalog or catalog.schema names, separated by commas',
  ).prefault('system'),
  HEADWATER_EVENT_LOGS: tables.default([]),
  HEADWATER_DASHBOARDS: onOrOff,
  HEADWATER_EXTERNAL_LINEAGE: onOrOff,
  HEADWATER_FEDERATION: onOrOff,
  HEADWATER_HISTORY_API: onOrOff,
  HEADWATER_LOOKBACK_DAYS: between(1, 3650).default(395),
  HEADWATER_OVERLAP_HOURS: between(1, 720).default(2),
  HEADWATER_INCLUDE_CATALOGS: catalogs.default([]),
  HEADWATER_EXCLUDE_CATALOGS: catalogs.optional(),
  HEADWATER_SCHEMA: storeSchema.optional(),
});

export function syncSettings(env: Environment): SyncSettings {
  const set = parseEnvironment(variables, env);
  const { HEADWATER_SCHEMA: store, HEADWATER_INCLUDE_CATALOGS: included } = set;
  return {
    sources: set.HEADWATER_SOURCE_CATALOGS.map(([catalog, schema]) => ({ catalog, schema })),
    eventLogs: set.HEADWATER_EVENT_LOGS.map(([catalog, schema, table]) => ({ catalog, schema, table })),
    dashboards: set.HEADWATER_DASHBOARDS === 'on',
    externalLineage: set.HEADWATER_EXTERNAL_LINEAGE === 'on',
    federation: set.HEADWATER_FEDERATION === 'on',
    historyApi: set.HEADWATER_HISTORY_API === 'on',
    lookBack: Math.round(set.HEADWATER_LOOKBACK_DAYS * DAY),
    overlap: Math.round(set.HEADWATER_OVERLAP_HOURS * HOUR),
    included,
    excluded: set.HEADWATER_EXCLUDE_CATALOGS ?? (included.includes('system') ? [] : ['system']),
    storeSchema: store && foldCase(`${store.catalog}.${store.name}`),
  };
}
