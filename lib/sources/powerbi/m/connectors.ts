/** The functions of M that reach data, and the way from a database or folder to a table. */
import { outsideTableName } from '@/lib/model/names';
import {
  connectionIn,
  locationName,
  readQuery,
  tableName,
  type Connection,
} from '@/lib/sources/bi/connection';
import { unknown } from '@/lib/sources/bi/trail';
import type { Context } from '@/lib/sources/source';
import {
  BLANK,
  constant,
  fieldOf,
  isAbsent,
  listing,
  opaqueTable,
  scalar,
  textOf,
  wholeTable,
  type Builtin,
  type Place,
  type Site,
  type Table,
  type Value,
} from './values';

export function tableAt(connection: Connection, parts: string[], context: Context): Table {
  const name =
    connection.system === 'powerbi'
      ? outsideTableName('powerbi', connection.database ?? '', parts.at(-1) ?? '')
      : tableName(connection, parts, context);
  if (name !== undefined) return wholeTable(name);
  return opaqueTable(
    unknown(`its connection does not complete the name ${parts.filter(Boolean).join('.')}.`),
  );
}

export async function queried(connection: Connection, sql: string, context: Context): Promise<Table> {
  const { columns, rows, rest, isWhole } = await readQuery(connection, sql, context);
  return {
    is: 'table',
    columns: new Map(Array.from(columns, ([name, trail]) => [name, scalar(trail)])),
    rest: rest ? [{ dataset: rest.dataset, except: new Set(rest.except) }] : [],
    otherwise: isWhole || rest ? undefined : BLANK,
    rows,
    isOfSql: true,
  };
}

function native(
  connection: Connection | undefined,
  query: Value | undefined,
  { context }: Site,
): ReturnType<Builtin> {
  const sql = textOf(query) ?? (query?.is === 'scalar' ? query.sketch : undefined);
  return connection && sql !== undefined ? queried(connection, sql, context) : undefined;
}

/** `(server, database, options)`, or with `levels` that start at the database, `(server, …)`. */
const database =
  (system: string, levels: Place['levels'] = [], namesDatabase = levels.length === 0): Builtin =>
  (args, site) => {
    const [server, name] = [textOf(args[0]), namesDatabase ? textOf(args[1]) : ''];
    if (server === undefined || name === undefined) return undefined;
    const connection = { system, server, database: name };
    const query = fieldOf(args.at(-1), 'Query');
    return isAbsent(query) ? { is: 'place', connection, levels } : native(connection, query, site);
  };

/** Its tables have Unity Catalog's names, so the host does not matter. */
function databricks(options?: Value): Connection {
  const [database, schema] = ['Catalog', 'Database'].map((name) => textOf(fieldOf(options, name)));
  return { system: 'databricks', server: '', database, schema };
}

const catalogs: Builtin = (args) => ({
  is: 'place',
  connection: databricks(args[2]),
  levels: ['database', 'schema'],
});

const databricksQuery: Builtin = ([, , third, fourth], site) =>
  third?.is === 'scalar' && !isAbsent(third)
    ? native(databricks(fourth), third, site)
    : {
        is: 'function',
        text: 'Databricks.Query',
        call: async ([sql]) =>
          (await native(databricks(third), sql, site)) ??
          scalar(unknown('its SQL is known only as it runs.')),
      };

function driven(settings?: Value): Connection | undefined {
  const pairs = settings?.is === 'record' ? [...settings.fields] : undefined;
  const text =
    pairs?.map(([key, value]) => `${key}={${textOf(value)?.replaceAll('}', '}}') ?? ''}}`).join(';') ??
    textOf(settings);
  return text === undefined ? undefined : connectionIn(text);
}

const driverSource: Builtin = ([settings, options], site) => {
  const [connection, query] = [driven(settings), fieldOf(options, 'Query')];
  if (!isAbsent(query)) return native(connection, query, site);
  return connection && { is: 'place', connection, levels: ['database', 'schema'] };
};

const located =
  (make: (location: string) => Value): Builtin =>
  ([address, options]) => {
    const [base, relative] = [textOf(address), fieldOf(options, 'RelativePath')];
    const more = isAbsent(relative) ? '' : textOf(relative);
    if (base === undefined || more === undefined) return undefined;
    return make(locationName(more ? `${base.split('?', 1)[0]}/${more}` : base));
  };

const file = located((location) => ({ is: 'file', location }));
const folder = located(listing);

/** A URL may be given without its scheme. */
const web: Builtin = ([address, options], site) => {
  const isBare = /^[\w-]+\.[\w.-]+(?:[:/?]|$)/.test(textOf(address) ?? '');
  return file([isBare ? constant(`http://${textOf(address)}`) : address, options], site);
};

const blobs: Builtin = ([account]) => {
  const name = textOf(account);
  if (name === undefined) return undefined;
  return listing(locationName(name.includes('/') ? name : `https://${name}.blob.core.windows.net`));
};

const opened: Builtin = ([content]) => {
  if (content?.is === 'file') return wholeTable(content.location);
  return content?.is === 'table' && content.folder !== undefined ? wholeTable(content.folder) : undefined;
};

const same: Builtin = ([content]) => (content?.is === 'file' ? content : undefined);

export const CONNECTORS = new Map<string, Builtin>([
  ['Databricks.Catalogs', catalogs],
  ['DatabricksMultiCloud.Catalogs', catalogs],
  ['Databricks.Query', databricksQuery],
  ['DatabricksMultiCloud.Query', databricksQuery],
  ['Sql.Database', database('mssql')],
  ['Sql.Databases', database('mssql', ['database'])],
  ['Oracle.Database', database('oracle', [], false)],
  ['PostgreSQL.Database', database('postgres')],
  ['MySQL.Database', database('mysql')],
  ['DB2.Database', database('db2')],
  ['AmazonRedshift.Database', database('redshift', ['schema'], true)],
  ['Snowflake.Databases', database('snowflake', ['database', 'schema'])],
  ['Teradata.Database', database('teradata', [], false)],
  [
    'AnalysisServices.Database',
    (args, site) => (isAbsent(fieldOf(args[2], 'Query')) ? database('powerbi')(args, site) : undefined),
  ],
  ['Odbc.DataSource', driverSource],
  ['OleDb.DataSource', driverSource],
  ['Odbc.Query', ([settings, sql], site) => native(driven(settings), sql, site)],
  ['OleDb.Query', ([settings, sql], site) => native(driven(settings), sql, site)],
  [
    'Value.NativeQuery',
    ([at, sql], site) => native(at?.is === 'place' ? at.connection : undefined, sql, site),
  ],
  ['File.Contents', file],
  ['Web.Contents', web],
  ['AzureStorage.BlobContents', file],
  ['AzureStorage.DataLakeContents', file],
  ['Folder.Files', folder],
  ['Folder.Contents', folder],
  ['SharePoint.Files', folder],
  ['SharePoint.Contents', folder],
  ['AzureStorage.DataLake', folder],
  ['AzureStorage.Blobs', blobs],
  ['Csv.Document', opened],
  ['Parquet.Document', opened],
  ['DeltaLake.Table', opened],
  ['Binary.Buffer', same],
  ['Binary.Decompress', same],
  ['Excel.Workbook', ([content]) => (content?.is === 'file' ? { ...content, is: 'workbook' } : undefined)],
]);

function inDatabase({ connection, levels }: Place, key: Value, context: Context): Value | undefined {
  const [name, kind, item, schema, catalog] = ['Name', 'Kind', 'Item', 'Schema', 'Catalog'].map((field) =>
    textOf(fieldOf(key, field)),
  );
  const picked = item ?? name ?? schema;
  if (picked === undefined) return undefined;
  const stated = (['database', 'schema'] as const).find((level) => level === kind?.toLowerCase());
  const level = item !== undefined ? undefined : name === undefined ? 'schema' : kind ? stated : levels.at(0);
  if (level) {
    // A DSN stands for its database, as it does in SQL.
    const own = level === 'database' && connection.system === 'odbc' ? {} : { [level]: picked };
    return {
      is: 'place',
      connection: { ...connection, ...own },
      levels: levels.slice(levels.indexOf(level) + 1),
    };
  }
  const isQualified = item === undefined && !connection.schema && schema === undefined;
  const parts = isQualified
    ? picked.split('.')
    : [catalog, schema, picked].filter((part) => part !== undefined);
  return tableAt(connection, parts, context);
}

/** The row that `source{key}` picks, if the source is a database, a folder or a workbook. */
export function navigated(source: Value, key: Value, context: Context): Value | undefined {
  const row = (fields: Record<string, Value>): Value => ({
    is: 'record',
    fields: new Map(Object.entries(fields)),
  });
  const name = textOf(fieldOf(key, 'Item') ?? fieldOf(key, 'Name'));
  if (source.is === 'place') {
    const Data = inDatabase(source, key, context);
    return Data && row({ Data });
  }
  if (source.is === 'workbook')
    return row({ Data: wholeTable(name === undefined ? source.location : `${source.location}/${name}`) });
  const folder = source.is === 'file' ? source.location : source.is === 'table' ? source.folder : undefined;
  if (folder === undefined || name === undefined) return undefined;
  const stated = textOf(fieldOf(key, 'Folder Path'));
  const location = locationName(`${stated === undefined ? folder : locationName(stated)}/${name}`);
  return row({ Content: { is: 'file', location }, Data: listing(location) });
}
