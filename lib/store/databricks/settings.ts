import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { splitParts } from '@/lib/model/names';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface StoreSchema {
  catalog: string;
  name: string;
}

export interface WarehouseSettings {
  host: string;
  port: number;
  path: string;
  credentials: { token: string } | { clientId: string; clientSecret: string };
  /** Where the store is. Without it, the warehouse is only a source for the embedded store. */
  schema?: StoreSchema;
  /** A PEM file of certificates to trust beside the usual ones. */
  caFile?: string;
}

const workspaceUrl = z
  .string()
  .transform((text) => (text.includes('://') ? text : `https://${text}`))
  .pipe(
    z.url({ protocol: /^https$/, error: 'must be an https address, such as dbc-1234.cloud.databricks.com' }),
  )
  .transform((text) => new URL(text));

export const storeSchema = z
  .string()
  .transform(splitParts)
  .pipe(z.tuple([z.string(), z.string()], 'must be catalog.schema, such as main.headwater'))
  .transform(([catalog, name]): StoreSchema => ({ catalog, name }));

const variables = z
  .object({
    DATABRICKS_HOST: workspaceUrl,
    DATABRICKS_HTTP_PATH: z.string().regex(/^\/?sql\/\S+$/, 'must look like /sql/1.0/warehouses/1234abcd'),
    DATABRICKS_WAREHOUSE_ID: z.string().regex(/^\w+$/, 'must be the id alone, such as 1234abcd'),
    DATABRICKS_TOKEN: z.string().regex(/^\S+$/, 'must not hold spaces or line breaks'),
    DATABRICKS_CLIENT_ID: z.string(),
    DATABRICKS_CLIENT_SECRET: z.string(),
    HEADWATER_SCHEMA: storeSchema,
    HEADWATER_CA_FILE: z.string(),
  })
  .partial();
type Variables = z.infer<typeof variables>;

/** Reads variables into `shape`. An empty one counts as unset; a bad one is named, and its value is not shown. */
export function parseEnvironment<Shape extends z.ZodType>(shape: Shape, env: Environment): z.infer<Shape> {
  const set = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const result = shape.safeParse(Object.fromEntries(set));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Problem('bad_input', `${String(issue.path[0])} ${issue.message}.`);
}

function credentialsOf(set: Variables): WarehouseSettings['credentials'] | undefined {
  const {
    DATABRICKS_TOKEN: token,
    DATABRICKS_CLIENT_ID: clientId,
    DATABRICKS_CLIENT_SECRET: clientSecret,
  } = set;
  if (token && clientSecret) {
    throw new Problem('bad_input', 'Set either DATABRICKS_TOKEN or DATABRICKS_CLIENT_SECRET, not both.');
  }
  if (token) return { token };
  return clientId && clientSecret ? { clientId, clientSecret } : undefined;
}

/** Undefined when no warehouse is set. This file stays free of the driver, which is slow to load. */
export function warehouseSettings(env: Environment): WarehouseSettings | undefined {
  const set = parseEnvironment(variables, env);
  if (Object.keys(set).length === 0) return undefined;

  const { DATABRICKS_HOST: url, DATABRICKS_WAREHOUSE_ID: id } = set;
  const path = set.DATABRICKS_HTTP_PATH ?? (id && `/sql/1.0/warehouses/${id}`);
  const credentials = credentialsOf(set);
  if (!url || !path || !credentials) {
    const lacking = [
      !url && 'DATABRICKS_HOST',
      !path && 'DATABRICKS_WAREHOUSE_ID (or DATABRICKS_HTTP_PATH)',
      !credentials && 'DATABRICKS_TOKEN (or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET)',
    ].filter(Boolean);
    throw new Problem(
      'bad_input',
      `The warehouse is half set. Set ${lacking.join(' and ')}; ` +
        `or, to work without a warehouse, unset ${Object.keys(set).join(', ')}.`,
    );
  }
  return {
    host: url.hostname,
    port: Number(url.port || 443),
    path,
    credentials,
    schema: set.HEADWATER_SCHEMA,
    caFile: set.HEADWATER_CA_FILE,
  };
}
