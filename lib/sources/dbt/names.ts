/** What a project's relations, models and exposures are called here. */
import type { DatasetKind } from '@/lib/model/kinds';
import {
  dashboardName,
  definitionNodeOf,
  nodeSpelling,
  outsideProcessName,
  outsideTableName,
} from '@/lib/model/names';
import type { SqlDefaults } from '@/lib/sources/sql/defaults';
import type { Dialect } from '@/lib/sources/sql/foreign';
import type { Node, Project } from './project';

/** Where OpenLineage's name for a system is not the adapter's. */
const SYSTEMS = new Map([
  ['sqlserver', 'mssql'],
  ['synapse', 'mssql'],
  ['fabric', 'mssql'],
  ['athena', 'awsathena'],
]);

const DIALECTS = new Map<string, Dialect>([
  ['databricks', 'databricks'],
  ['spark', 'databricks'],
  // It quotes names and strings as Databricks does.
  ['bigquery', 'databricks'],
  ['duckdb', 'duckdb'],
  ['postgres', 'postgres'],
  ['redshift', 'postgres'],
  ['snowflake', 'snowflake'],
  ['oracle', 'oracle'],
  ['mysql', 'mysql'],
  ['mssql', 'tsql'],
]);

const KINDS: DatasetKind[] = ['view', 'materialized_view', 'streaming_table', 'metric_view'];

export function kindOf({ materialized }: Node): DatasetKind {
  return KINDS.find((kind) => kind === materialized) ?? 'table';
}

export class Names {
  readonly dialect: Dialect;
  /** Whether its relations are Unity Catalog's. */
  readonly isHome: boolean;
  /** Projects of one name on two adapters are two. */
  readonly project: string;
  private readonly system: string;

  constructor(
    private readonly own: Pick<Project, 'name' | 'adapter'>,
    private readonly defaults: SqlDefaults,
  ) {
    const { name, adapter } = own;
    this.system = SYSTEMS.get(adapter) ?? adapter;
    this.dialect = DIALECTS.get(this.system) ?? 'ansi';
    this.isHome = adapter === 'databricks' || (adapter === 'spark' && defaults.catalog !== undefined);
    this.project = adapter === 'databricks' ? name : `${name}@${adapter}`;
  }

  /** Who gives its tags, owners and descriptions. */
  get author(): string {
    return `dbt/${this.project}`;
  }

  /** The node that keeps the project's versions. */
  get container(): string {
    return definitionNodeOf(this.author);
  }

  dataset(parts: string[]): string {
    const { catalog = 'hive_metastore', variables } = this.defaults;
    if (!this.isHome) return outsideTableName(this.system, variables?.dbt_address ?? '', ...parts);
    return nodeSpelling((parts.length < 3 ? [catalog, ...parts] : parts).join('.'));
  }

  /** A name in a model's SQL. The schema of the connection is not in the manifest. */
  datasetIn({ relation }: Node, written: string[]): string | undefined {
    const parts = written.flatMap((part) => part.split('.'));
    if (parts.length < 2) return undefined;
    return this.dataset(parts.length < relation.length ? [relation[0], ...parts] : parts);
  }

  /** `model.shop.orders.v2` is `orders.v2`. What an installed package brings keeps the package's name. */
  label(id: string): string {
    const path = id.slice(id.indexOf('.') + 1);
    return path.startsWith(`${this.own.name}.`) ? path.slice(this.own.name.length + 1) : path;
  }

  /** Without an id, the project's own, which tests its sources. */
  process(id?: string): string {
    return outsideProcessName('dbt', this.project, ...(id === undefined ? [] : [this.label(id)]));
  }

  exposure(id: string): string {
    return dashboardName('dbt', `${this.project}/${this.label(id)}`);
  }
}
