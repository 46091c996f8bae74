/** A table of a foreign catalog is the outside table that its connection leads to. */
import type { Alias } from '@/lib/model/facts';
import { foldCase, outsideTableName } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { serverAddress } from '@/lib/sources/addresses';
import type { Catalog, Connection } from './format';

/** By `connection_type`: the scheme, and the catalog's option that names what lies above a schema. */
const SYSTEMS = new Map<string, [scheme: string, above?: 'database' | 'service_name']>([
  ['MYSQL', ['mysql']],
  ['ORACLE', ['oracle', 'service_name']],
  ['POSTGRESQL', ['postgres', 'database']],
  ['REDSHIFT', ['redshift', 'database']],
  ['SNOWFLAKE', ['snowflake', 'database']],
  ['SQLDW', ['mssql', 'database']],
  ['SQLSERVER', ['mssql', 'database']],
  ['TERADATA', ['teradata']],
]);
const HOST = /^[\w.\\-]+(?::\d+)?$/;

export interface Federation {
  /** By case-folded catalog: what its tables' outside names start with. */
  prefixes: Map<string, string>;
  /** The foreign catalogs whose connection, or its address, was not shown. */
  unknown: string[];
}

/** Null for a system, such as a Hive metastore, whose tables have no other name. */
function prefixOf({ options: own }: Catalog, connection: Connection | undefined): string | null | undefined {
  if (!connection?.connection_type) return undefined;
  const { host = '', port = '', projectId } = connection.options ?? {};
  if (connection.connection_type === 'BIGQUERY') {
    const project = own?.dataProjectId || projectId;
    return project ? outsideTableName('bigquery', '', project, '') : undefined;
  }
  const [scheme, option] = SYSTEMS.get(connection.connection_type) ?? [];
  if (scheme === undefined) return null;
  const above = option ? [own?.[option] ?? ''] : [];
  if (!HOST.test(host) || !/^\d*$/.test(port) || above.includes('')) return undefined;
  return outsideTableName(scheme, serverAddress(scheme, host, port), ...above, '');
}

export function federationOf(catalogs: Catalog[], connections: Connection[]): Federation {
  const byName = new Map(connections.map((each) => [foldCase(each.name), each]));
  const federation: Federation = { prefixes: new Map(), unknown: [] };
  for (const catalog of catalogs) {
    const prefix = catalog.connection_name
      ? prefixOf(catalog, byName.get(foldCase(catalog.connection_name)))
      : null;
    if (prefix === undefined) federation.unknown.push(catalog.name);
    else if (prefix !== null) federation.prefixes.set(foldCase(catalog.name), prefix);
  }
  return federation;
}

/** `tables` are whole names in Unity Catalog, which goes on naming them. */
export function foreignAliases({ prefixes }: Federation, tables: string[], at: Instant): Alias[] {
  return tables.flatMap((table) => {
    const [, catalog = '', rest] = /^([^.]+)\.((?!information_schema\.)[^.]+\.[^.]+)$/i.exec(table) ?? [];
    const prefix = prefixes.get(foldCase(catalog));
    return prefix
      ? { evidence: 'symlink', name: prefix + rest, sameAs: table, column: null, sameAsColumn: null, at }
      : [];
  });
}
