import path from 'node:path';
import { z } from 'zod';
import type { HealthSettings } from '@/lib/model/health';
import { foldCase } from '@/lib/model/names';
import { MAX_RETENTION_DAYS, MIN_RETENTION_DAYS } from '@/lib/model/retention';
import { parseEnvironment, wholeNumber, type Environment } from '@/lib/store/databricks/environment';
import { healthSettings } from './health-settings';

const onOrOff = z
  .string()
  .transform(foldCase)
  .pipe(z.enum(['on', 'off'], 'must be on or off'));

const variables = z.object({
  HEADWATER_DATA: z.string().optional(),
  HEADWATER_SCHEMA: z.string().optional(),
  HEADWATER_METASTORE: z.string().optional(),
  HEADWATER_PII_TAGS: z.string().default(''),
  HEADWATER_POLICIES: z.string().optional(),
  HEADWATER_SECRET: z
    .string()
    .min(32, 'must have at least 32 characters; try: openssl rand -hex 32')
    .optional(),
  DATABRICKS_CLIENT_SECRET: z.string().optional(),
  HEADWATER_INDEX: onOrOff.default('on'),
  HEADWATER_INDEX_MB: wholeNumber(1, 1_000_000).optional(),
  HEADWATER_MCP: onOrOff.default('off'),
  HEADWATER_RETENTION_DAYS: wholeNumber(MIN_RETENTION_DAYS, MAX_RETENTION_DAYS).optional(),
  HEADWATER_CTE_LEVELS: wholeNumber(1, 64).optional(),
  HEADWATER_SYNC_BY: z.enum(['app', 'job'], 'must be app or job').default('app'),
  HEADWATER_SYNC_MINUTES: wholeNumber(1, 1440).default(2),
});

export interface Settings {
  /** The embedded store's folder; undefined where the store is on the warehouse. */
  dataFolder: string | undefined;
  /** An empty store that leaves nothing in that folder. */
  inMemory?: boolean;
  homeMetastore: string | undefined;
  /** Shared by every instance, so that all give the same placeholders. An app has only its client secret. */
  secret: string | undefined;
  policyFile: string | undefined;
  personalTagKeys: string[];
  index: boolean;
  indexBudgetMb: number | undefined;
  levels: number | undefined;
  /** Whether agents are answered. */
  mcp: boolean;
  retentionDays: number | undefined;
  syncMinutes: number;
  /** Who polls the system tables. Only a store on the warehouse can have a job. */
  syncBy: 'app' | 'job';
  health: HealthSettings;
  env: Environment;
}

/** `--data` always names an embedded store. Without it, `HEADWATER_SCHEMA` puts the store on the warehouse. */
export function readSettings(env: Environment, dataOption: string | undefined): Settings {
  const set = parseEnvironment(variables, env);
  const folder = dataOption ?? (set.HEADWATER_SCHEMA ? undefined : (set.HEADWATER_DATA ?? '.headwater'));
  return {
    dataFolder: folder === undefined ? undefined : path.resolve(folder),
    homeMetastore: set.HEADWATER_METASTORE,
    secret: set.HEADWATER_SECRET ?? set.DATABRICKS_CLIENT_SECRET,
    policyFile: set.HEADWATER_POLICIES,
    personalTagKeys: set.HEADWATER_PII_TAGS.split(',').filter((key) => key.trim() !== ''),
    index: set.HEADWATER_INDEX === 'on',
    indexBudgetMb: set.HEADWATER_INDEX_MB,
    levels: set.HEADWATER_CTE_LEVELS,
    mcp: set.HEADWATER_MCP === 'on',
    retentionDays: set.HEADWATER_RETENTION_DAYS,
    syncMinutes: set.HEADWATER_SYNC_MINUTES,
    syncBy: folder === undefined ? set.HEADWATER_SYNC_BY : 'app',
    health: healthSettings(env),
    env,
  };
}
