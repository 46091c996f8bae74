/** Writes dbt's artifacts, with no more in them than is read. */

interface Stamp {
  at?: string;
  invocation?: string;
}

export interface ProjectSketch extends Stamp {
  name?: string;
  adapter?: string;
  database?: string;
  /** Each by a name or an id, and either its compiled SQL or its fields. `parents` are names or ids too. */
  models?: Record<string, string | ({ parents?: string[]; sql?: string } & Record<string, unknown>)>;
  /** By `schema.table`. */
  sources?: Record<string, object>;
  exposures?: Record<string, { parents: string[] } & Record<string, unknown>>;
  /** Further keys of the manifest. */
  more?: object;
}

function metadataOf(artifact: string, { at = '2025-06-01T00:00:00Z', invocation }: Stamp): object {
  return {
    dbt_schema_version: `https://schemas.getdbt.com/dbt/${artifact}.json`,
    generated_at: at,
    invocation_id: invocation ?? at,
  };
}

/** Models are in the schema `mart`. A model's parents are by default the models and sources that its SQL names. */
export function manifestOf(sketch: ProjectSketch): string {
  const { name = 'shop', adapter = 'databricks', database = 'main' } = sketch;
  const { models = {}, sources = {}, exposures = {}, more } = sketch;
  const idOf = (each: string): string =>
    each in sources ? `source.${name}.${each}` : each.includes('.') ? each : `model.${name}.${each}`;
  const namedIn = (sql = ''): string[] =>
    Array.from(sql.matchAll(/\b\w+\.(\w+)\.(\w+)/g), ([, schema, table]) =>
      schema === 'mart' ? table : `${schema}.${table}`,
    );
  const nodes = Object.entries(models).map(([each, given]) => {
    const { sql, parents = namedIn(sql), ...fields } = typeof given === 'string' ? { sql: given } : given;
    const [resource_type, , own] = idOf(each).split('.');
    const node = {
      resource_type,
      name: own,
      database,
      schema: 'mart',
      original_file_path: `models/${own}.sql`,
      config: { materialized: 'table' },
      depends_on: { nodes: parents.filter((parent) => parent !== each).map(idOf) },
      compiled_code: sql,
    };
    return [idOf(each), { ...node, ...fields }];
  });
  const sourced = Object.entries(sources).map(([each, fields]) => {
    const [schema, table] = each.split('.');
    return [idOf(each), { resource_type: 'source', name: table, database, schema, ...fields }];
  });
  const exposed = Object.entries(exposures).map(([each, { parents, ...fields }]) => [
    `exposure.${name}.${each}`,
    { name: each, depends_on: { nodes: parents.map(idOf) }, ...fields },
  ]);
  return JSON.stringify({
    metadata: { ...metadataOf('manifest/v12', sketch), project_name: name, adapter_type: adapter },
    nodes: Object.fromEntries(nodes),
    sources: Object.fromEntries(sourced),
    exposures: Object.fromEntries(exposed),
    ...more,
  });
}

/** By id, such as `id int, name string`. */
export function catalogOf(tables: Record<string, string>, stamp: Stamp = {}): string {
  const nodes = Object.entries(tables).map(([id, list]) => {
    const columns = list.split(', ').map((text, index) => {
      const [name, type] = text.split(' ');
      return [name, { name, type, index }];
    });
    return [id, { columns: Object.fromEntries(columns) }];
  });
  return JSON.stringify({ metadata: metadataOf('catalog/v1', stamp), nodes: Object.fromEntries(nodes) });
}

/** By id, a status or the result's fields. */
export function runResultsOf(
  results: Record<string, string | object>,
  stamp: Stamp = {},
  which = 'build',
): string {
  return JSON.stringify({
    metadata: metadataOf('run-results/v6', stamp),
    results: Object.entries(results).map(([unique_id, given]) => ({
      unique_id,
      ...(typeof given === 'string' ? { status: given } : given),
    })),
    args: { which },
  });
}
