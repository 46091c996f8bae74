import { z } from 'zod';
import { DEFAULT_HEALTH, DEFAULT_TARGETS, type HealthSettings, type Targets } from '@/lib/model/health';
import { foldCase, placeOf } from '@/lib/model/names';
import { HOUR, MINUTE } from '@/lib/model/time';
import { type Environment, parseEnvironment } from '@/lib/store/databricks/environment';
import { isKept } from '@/lib/sync/poll/left-out';
import { syncSettings } from '@/lib/sync/poll/settings';

const PERCENT = z.coerce
  .number('must be a percentage from 0 to 100, without the sign')
  .refine((percent) => percent >= 0 && percent <= 100, 'must be a percentage from 0 to 100')
  .transform((percent) => percent / 100);

const amountOf = (unit: number): z.ZodType<number> =>
  z.coerce
    .number('must be a number above 0')
    .positive('must be a number above 0')
    .transform((amount) => amount * unit);

const TARGETS: Record<keyof Targets, [variable: string, shape: z.ZodType<number>]> = {
  freshness: ['HEADWATER_TARGET_FRESHNESS_MINUTES', amountOf(MINUTE)],
  coverage: ['HEADWATER_TARGET_COVERAGE', PERCENT],
  criticalCoverage: ['HEADWATER_TARGET_CRITICAL_COVERAGE', PERCENT],
  orphans: ['HEADWATER_TARGET_ORPHANS', PERCENT],
  sqlRead: ['HEADWATER_TARGET_SQL_READ', PERCENT],
  passes: ['HEADWATER_TARGET_PASSES', PERCENT],
  warehouseTime: ['HEADWATER_TARGET_WAREHOUSE_HOURS', amountOf(HOUR)],
  latencyP50: ['HEADWATER_TARGET_P50_MS', amountOf(1)],
  latencyP95: ['HEADWATER_TARGET_P95_MS', amountOf(1)],
  storage: ['HEADWATER_TARGET_STORAGE_GB', amountOf(1e9)],
};

const targetVariables = z.object(
  Object.fromEntries(Object.values(TARGETS).map(([variable, shape]) => [variable, shape.optional()])),
);

const tagVariable = z.object({
  HEADWATER_CRITICAL_TAGS: z
    .string()
    .transform((text) => text.split(',').filter((tag) => tag.trim() !== ''))
    .refine(
      (tags) => tags.length > 0 && tags.every((tag) => !tag.trim().startsWith('=')),
      'must be words or key=value pairs, separated by commas',
    )
    .default(DEFAULT_HEALTH.criticalTags),
});

export function healthSettings(env: Environment): HealthSettings {
  const set = parseEnvironment(targetVariables, env);
  const targets = { ...DEFAULT_TARGETS };
  for (const name of Object.keys(TARGETS) as (keyof Targets)[])
    targets[name] = set[TARGETS[name][0]] ?? targets[name];
  return {
    criticalTags: parseEnvironment(tagVariable, env).HEADWATER_CRITICAL_TAGS,
    targets,
    isLeftOut(table) {
      // Not read before, since bad settings of the sync stop no other question.
      const sync = syncSettings(env);
      const isIncluded =
        sync.included.length === 0 || sync.included.includes(foldCase(placeOf(table).system));
      return !isIncluded || !isKept(sync, table);
    },
  };
}
