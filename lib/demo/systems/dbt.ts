import { formatTime, type Instant } from '@/lib/model/time';

const SOURCE = 'source.channel.lakehouse.channel_orders';
const MONTHLY = 'model.channel.monthly_orders';
const REVENUE = 'model.channel.reseller_revenue';
const TEST = 'test.channel.not_null_reseller_revenue_revenue_usd';

const MONTHLY_SQL = `select date_trunc('month', ordered_on) as month, *
from \`billing\`.\`silver\`.\`channel_orders\``;

const REVENUE_SQL = `with __dbt__cte__monthly_orders as (
${MONTHLY_SQL}
)
select month, reseller_name, country_code, max_by(buyer_name, ordered_on) as latest_buyer,
  count(*) as order_count, sum(net_usd) as revenue_usd
from __dbt__cte__monthly_orders
group by month, reseller_name, country_code`;

function metadataOf(artifact: string, at: Instant): object {
  return {
    dbt_schema_version: `https://schemas.getdbt.com/dbt/${artifact}.json`,
    generated_at: formatTime(at),
    invocation_id: '6f1d2c1e-8a4b-4c7e-9a55-0d3b7e21c940',
  };
}

function model(name: string, materialized: string, parent: string, sql: string): object {
  return {
    resource_type: 'model',
    name,
    database: 'billing',
    schema: 'gold',
    original_file_path: `models/${name}.sql`,
    config: { materialized },
    depends_on: { nodes: [parent] },
    compiled_code: sql,
  };
}

/** An ephemeral model under a table, with one test. */
export function dbtManifest(at: Instant): object {
  return {
    metadata: { ...metadataOf('manifest/v12', at), project_name: 'channel', adapter_type: 'databricks' },
    nodes: {
      [MONTHLY]: model('monthly_orders', 'ephemeral', SOURCE, MONTHLY_SQL),
      [REVENUE]: model('reseller_revenue', 'table', MONTHLY, REVENUE_SQL),
      [TEST]: {
        resource_type: 'test',
        name: 'not_null_reseller_revenue_revenue_usd',
        column_name: 'revenue_usd',
        attached_node: REVENUE,
        depends_on: { nodes: [REVENUE] },
      },
    },
    sources: {
      [SOURCE]: { resource_type: 'source', name: 'channel_orders', database: 'billing', schema: 'silver' },
    },
  };
}

export function dbtRunResults(at: Instant): object {
  return {
    metadata: metadataOf('run-results/v6', at),
    results: [
      { unique_id: REVENUE, status: 'success' },
      { unique_id: TEST, status: 'pass' },
    ],
    args: { which: 'build' },
  };
}
