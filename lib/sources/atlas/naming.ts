/** From an entity's type and qualified name to our name for it. */
import { shortHash } from '@/lib/model/hash';
import { isPath, nodeSpelling, outsideProcessName, outsideTableName } from '@/lib/model/names';
import { serverAddress, storageName } from '@/lib/sources/addresses';
import { datasetName } from '@/lib/sources/openlineage/naming';

export interface Identity {
  typeName: string;
  qualifiedName: string;
}

const URI = /^([a-z][a-z\d+.-]*):\/\/(.*)$/is;
const CLUSTER = /^(.+)@([^@/]+)$/s;
const ORACLE_LOGIN = /^(jdbc:oracle:\w+:).*@/is;
const DATABRICKS_HOST = /(?:azuredatabricks\.net|databricks\.com)$/i;
/** Purview writes `databases/D/schemas/S/tables/T`, and for some systems `D/S/T`. */
const LEVEL = /^(?:servers?|catalogs|databases|dbs|schemas|tables|views)$/;
const SCHEMES = new Map([['postgresql', 'postgres']]);
const ACTIVITY = /\/(?:factories|workspaces)\/([^/#]+)\/pipelines\/([^/#]+)\/activities\/([^/#]+)(.*)$/is;
/** Hive names a process by its statement, or by all of its tables. */
const PLAIN = /^(?!.*(?:->|:\/\/[^/]*@))[^\s#?;='"()]{1,200}$/;
const STATEMENT =
  /^(?:create|insert|select|with|from|load|merge|update|alter|export|import)\s.*\b(?:table|view|from|into)\b|->|:\/\//is;

const digestOf = (text: string): string => shortHash(text, 12);

function serverTable(scheme: string, address: string): string | undefined {
  const segments = address.split('/').filter(Boolean);
  if (segments[0] === 'servers' || segments[0] === 'server') segments.shift();
  const [host = '', ...path] = segments;
  if (/[@?;]/.test(address) || path.length === 0) return undefined;
  const isLabelled =
    path.length % 2 === 0 && path.every((each, place) => place % 2 === 1 || LEVEL.test(each));
  const parts = isLabelled ? path.filter((_, place) => place % 2 === 1) : path;
  if (scheme === 'databricks') return parts.length === 3 ? nodeSpelling(parts.join('.')) : undefined;
  const system = SCHEMES.get(scheme) ?? scheme;
  if (!['mssql', 'postgres', 'mysql', 'oracle', 'snowflake', 'redshift', 'db2', 'teradata'].includes(system))
    return undefined;
  // A scan of SQL Server itself, and not of Azure's, puts the instance first.
  const instance = system === 'mssql' && parts.length === 4 ? parts.shift() : undefined;
  const isDefault = instance === undefined || /^mssqlserver$/i.test(instance);
  return outsideTableName(system, isDefault ? serverAddress(system, host) : `${host}\\${instance}`, ...parts);
}

export function nameOfDataset({ typeName, qualifiedName }: Identity): string {
  const [, bare = qualifiedName, cluster] = CLUSTER.exec(qualifiedName) ?? [];
  const isContainerRoot = /^\w+:\/\/[^/]*$/.test(bare) && /^(?:abfs|wasb)/i.test(bare);
  const stored = storageName(isContainerRoot ? qualifiedName : bare).replace(/\/\{SparkPartitions\}$/, '');
  if (isPath(stored)) return stored;
  const system = /^(?:azure_|aws_)?([a-z\d]*)/i.exec(typeName)?.[1].toLowerCase() || 'atlas';
  const [, scheme, address] = URI.exec(qualifiedName) ?? [];
  if (scheme !== undefined) {
    const own = /^https?$/i.test(scheme) ? system : scheme.toLowerCase();
    return serverTable(own, address) ?? datasetName({ namespace: '', name: `${own}://${address}` });
  }
  if (DATABRICKS_HOST.test(cluster ?? '') && /^[^.:]+\.[^.:]+$/.test(bare))
    return nodeSpelling(`hive_metastore.${bare}`);
  return datasetName({
    namespace: `${system}://${cluster ?? 'atlas'}`,
    name: bare.replace(ORACLE_LOGIN, '$1'),
  });
}

/** A column's qualified name holds its table's: `table#column`, `table/columns/column`, `db.table.column@cluster`. */
export function splitColumn({
  typeName,
  qualifiedName,
}: Identity): { table: Identity; column: string } | undefined {
  const [, table, column, cluster = ''] =
    /^([^#]+)#(.+)$/s.exec(qualifiedName) ??
    /^(.+)\/columns\/([^/]+)$/s.exec(qualifiedName) ??
    /^([^@/]+)\.([^.@/]+)(@[^@]+)?$/s.exec(qualifiedName) ??
    [];
  if (table === undefined) return undefined;
  return { table: { typeName, qualifiedName: table + cluster }, column };
}

export function nameOfProcess(qualifiedName: string): string {
  const [, factory, pipeline, activity, rest] = ACTIVITY.exec(qualifiedName) ?? [];
  if (factory !== undefined)
    return outsideProcessName('adf', factory, pipeline, activity, ...(rest ? [digestOf(rest)] : []));
  return outsideProcessName('atlas', PLAIN.test(qualifiedName) ? qualifiedName : digestOf(qualifiedName));
}

/** A statement's text may hold personal data, so it is no label. */
export function isLabel(name: string | undefined): name is string {
  return name !== undefined && name.length <= 200 && !STATEMENT.test(name);
}
