/** Which system a name belongs to. */
import { foldCase, isPath } from './names';
import { capitalised } from './wording';

/** By scheme, or for a job or report by what follows its scheme. */
const SYSTEMS = new Map(
  Object.entries({
    abfss: 'ADLS',
    adl: 'ADLS',
    awsathena: 'Athena',
    bigquery: 'BigQuery',
    datastage: 'DataStage',
    dbfs: 'DBFS',
    dbt: 'dbt',
    duckdb: 'DuckDB',
    ftp: 'FTP',
    gs: 'GCS',
    hdfs: 'HDFS',
    http: 'Web',
    https: 'Web',
    jdbc: 'JDBC',
    mongodb: 'MongoDB',
    mssql: 'SQL Server',
    mysql: 'MySQL',
    odbc: 'ODBC',
    openlineage: 'OpenLineage',
    postgres: 'PostgreSQL',
    postgresql: 'PostgreSQL',
    powerbi: 'Power BI',
    pubsub: 'Pub/Sub',
    sap: 'SAP',
    servicenow: 'ServiceNow',
    sftp: 'SFTP',
    sqlserver: 'SQL Server',
    wasbs: 'Azure Blob',
  }),
);

const OWN_SCHEMES = new Set(['job', 'pipeline', 'notebook', 'query', 'alert', 'genie', 'model', 'declared']);
/** A synced dashboard has its workspace's number there, and one from a file has `file`. */
const DASHBOARD_SYSTEMS = new Set(['powerbi', 'tableau', 'dbt', 'looker']);

/** Such as "Oracle" or "Power BI", also from a column's name. Undefined for what is Databricks' own, or hidden. */
export function systemOf(name: string): string | undefined {
  const [, scheme, first] = /^`?([a-z][a-z\d+._-]*):\/\/?([^/`]*)/.exec(foldCase(name)) ?? [];
  if (scheme === undefined || OWN_SCHEMES.has(scheme)) return undefined;
  if (scheme === 'dashboard' && !DASHBOARD_SYSTEMS.has(first)) return undefined;
  const system = scheme === 'process' || scheme === 'dashboard' ? first : scheme;
  return SYSTEMS.get(system) ?? capitalised(system);
}

export function withoutScheme(name: string): string {
  return name.replace(/^[^:/]+:\/\//, '');
}

/** Whether a dataset is part of a report's own model. */
export function isReporting(key: string): boolean {
  return /^(?:powerbi|tableau):/.test(key);
}

/**
 * What an outside table or topic is called without its scheme: `orcl/sales.orders`, `orcl.sales.orders` and
 * `sales.orders` for `oracle://orcl/sales.orders`. `sql/fragments/rule_matches.sql` has the same three.
 */
export function shortNamesOf(key: string): string[] {
  const [, address, rest] = (!isPath(key) && /^[^/]*:\/\/([^/]*)\/(.+)$/s.exec(key)) || [];
  return address === undefined ? [] : [`${address}/${rest}`, `${address}.${rest}`, rest];
}

/** The parameters that a job left unresolved in a name: `#Schema#`, `${env}`, `{{ target }}`, `<Parameters.Db>`. */
export function parametersIn(name: string): string[] {
  return [...new Set(name.match(/#[\w$.]+#|\$?\{\{?[^{}]{1,100}\}\}?|<[^<>]{1,100}>/g))];
}
