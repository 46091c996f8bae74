/** What a report connects to, and how the tables there are named. */
import type { Derivation } from '@/lib/model/derivation';
import { isDatasetName, nodeSpelling, outsideTableName } from '@/lib/model/names';
import { serverAddress, storageName } from '@/lib/sources/addresses';
import type { Context } from '@/lib/sources/source';
import { deriveQuery, type Dialect } from '@/lib/sources/sql/foreign';
import { ofRows, resultOf, unknown, type Result } from './trail';

export interface Connection {
  /** The scheme of its tables' names. */
  system: string;
  server: string;
  port?: string;
  database?: string;
  schema?: string;
}

interface System {
  dialect: Dialect;
  /** The schema of a name that has none. */
  schema?: string;
  /** What a whole name has before the table. Without this, a name is taken as it is written. */
  levels?: ('database' | 'schema')[];
}

const BOTH: System['levels'] = ['database', 'schema'];
const SYSTEMS = new Map<string, System>([
  ['databricks', { dialect: 'databricks', levels: BOTH }],
  ['mssql', { dialect: 'tsql', schema: 'dbo', levels: BOTH }],
  ['postgres', { dialect: 'postgres', schema: 'public', levels: BOTH }],
  ['redshift', { dialect: 'postgres', schema: 'public', levels: BOTH }],
  ['snowflake', { dialect: 'snowflake', schema: 'PUBLIC', levels: BOTH }],
  ['mysql', { dialect: 'mysql', levels: ['database'] }],
  ['oracle', { dialect: 'oracle' }],
  ['db2', { dialect: 'db2' }],
]);

function addressOf({ system, server, port }: Connection): { address: string; service?: string } {
  // What stands before an @ is a user and a password.
  const bare = server.slice(server.lastIndexOf('@') + 1).replace(/^\s*(?:tcp:|(?:https?:)?\/\/)/i, '');
  const described = (key: string): string | undefined =>
    new RegExp(String.raw`\((?:${key}) ?= ?([\w.-]+)`, 'i').exec(bare)?.[1];
  const [place, service = described('SERVICE_NAME|SID')] = bare.trim().split(/[;?]/, 1)[0].split('/');
  const [host, given = port || described('PORT')] = (described('HOST') ?? place).split(/[:,]/);
  // A bare Oracle name is an alias of the client's, and has no port.
  const own = system === 'oracle' ? service : undefined;
  const number = given?.trim() || (own && '1521');
  const isAlias = system === 'odbc' || (system === 'oracle' && !number);
  return { address: isAlias || !host ? host : serverAddress(system, host, number), service: own };
}

/** Undefined if the connection does not complete the name. `parts` may hold blanks, as `db..t` does. */
export function tableName(
  connection: Connection,
  parts: string[],
  { defaults }: Pick<Context, 'defaults'>,
): string | undefined {
  const { system } = connection;
  const { levels, schema } = SYSTEMS.get(system) ?? {};
  const isCatalog = system === 'databricks';
  const usual = {
    database: connection.database || (isCatalog ? defaults.catalog : undefined),
    schema: connection.schema || (isCatalog ? (defaults.schema ?? 'default') : schema),
  };
  const written = parts.filter((part) => part !== '');
  const whole = levels
    ? [...levels.map((level, at) => parts.at(at - levels.length - 1) || usual[level]), parts.at(-1)]
    : [written.length === 1 && usual.schema, ...written].filter((part) => typeof part === 'string');
  if (!parts.at(-1) || parts.length > (levels?.length ?? 3) + 1) return undefined;
  if (!whole.every((part) => part !== undefined)) return undefined;
  if (isCatalog) return whole.some((part) => /[:/]/.test(part)) ? undefined : nodeSpelling(whole.join('.'));
  const { address, service } = addressOf(connection);
  const database = service ?? (levels || whole.length > 2 ? undefined : usual.database);
  const name = outsideTableName(system, address, ...(database ? [database] : []), ...whole);
  return address && isDatasetName(name) ? name : undefined;
}

/** A closing mark is doubled inside its value. */
const SETTING = /([^=;]*)(?:=\s*(\{[^}]*(?:\}\}[^}]*)*\}?|(?:"[^"]*"?)+|(?:'[^']*'?)+|[^;]*))?/g;

/** Of an ODBC or OLE DB connection string, only what says where the data is. */
export function connectionIn(text: string, provider = ''): Connection | undefined {
  const settings = new Map<string, string>();
  for (const [, key, value = ''] of text.matchAll(SETTING))
    settings.set(key.trim().toLowerCase(), value.trim().replace(/^[{"']|[}"']$/g, ''));
  const first = (...keys: string[]): string | undefined => keys.map((key) => settings.get(key)).find(Boolean);
  const driver = first('driver', 'provider') ?? provider;
  const system = DRIVERS.find(([pattern]) => pattern.test(driver))?.[1];
  const dsn = first('dsn') ?? (/[=;]/.test(text) ? undefined : text);
  const server = first('server', 'data source', 'host', 'dbq', 'servername');
  const database = first('database', 'initial catalog', 'catalog');
  if (system && server) return { system, server, port: first('port'), database, schema: first('schema') };
  const name = dsn ?? server;
  return name ? { system: 'odbc', server: name } : undefined;
}

const DRIVERS: [RegExp, string][] = [
  [/spark|databricks/i, 'databricks'],
  [/postgres|npgsql/i, 'postgres'],
  [/mysql|mariadb/i, 'mysql'],
  [/sql ?server|sqlclient|sqlncli|sqloledb|msoledbsql/i, 'mssql'],
  [/oracle|oraoledb|msdaora/i, 'oracle'],
  [/snowflake/i, 'snowflake'],
  [/redshift/i, 'redshift'],
];

/** A file or URL, without what may open it: a user, a password and a query string. */
export function locationName(location: string): string {
  const slashed = location.trim().replaceAll('\\', '/');
  const url = /^([a-z][a-z0-9+.-]+):\/\/([^/?#]*)([^?#]*)/i.exec(slashed);
  if (!url)
    return nodeSpelling(
      slashed.startsWith('//') ? `file:${slashed}` : `file:///${slashed.replace(/^\//, '')}`,
    );
  const [, scheme, authority, path] = url;
  const hasContainer = /^(?:abfs|wasb)s?$/i.test(scheme);
  const host = hasContainer ? authority : authority.slice(authority.lastIndexOf('@') + 1);
  const folders = path.split('/').filter((part) => part !== '');
  return storageName([`${scheme.toLowerCase()}://${host}`, ...folders].join('/'));
}

export interface QueryResult extends Result {
  /** The table whose other columns a `*` passes on by name. */
  rest?: { dataset: string; except: string[] };
  /** All its columns are listed. */
  isWhole: boolean;
}

/** Asked for in place of the columns that later steps will ask for, to learn whether `*` would pass them on. */
const ANY_COLUMN = 'headwater_any_column';

/** Stands in SQL for what is known only as the query runs. */
export const SOME_VALUE = '\uE000';
const IN_NAME = /(?<=[\p{L}\p{N}_$#.])\uE000|\uE000(?=[\p{L}\p{N}_$#.])/gu;
const [BOUND_VALUE, NAME_PART] = [':value', '__parameter__'];

/** A bind variable would cut a name short. */
const withParameters = (text: string): string =>
  text.replace(IN_NAME, NAME_PART).replaceAll(SOME_VALUE, BOUND_VALUE);

const hasParameter = (name: string): boolean =>
  name.includes(BOUND_VALUE) || name.toLowerCase().includes(NAME_PART);

function namesColumnByParameter({ columns, uses, idle = [] }: Derivation): boolean {
  const named = [...uses, ...idle, ...columns.flatMap((each) => [...each.sources, ...each.uses])];
  return named.some(({ column }) => hasParameter(column));
}

export async function readQuery(
  connection: Connection,
  text: string,
  context: Context,
): Promise<QueryResult> {
  const sql = {
    dialect: SYSTEMS.get(connection.system)?.dialect ?? 'ansi',
    nameOf: (parts: string[], link?: string) =>
      link === undefined && !parts.some(hasParameter) ? tableName(connection, parts, context) : undefined,
  };
  const { derivation, passesOn, allColumns } = await deriveQuery(withParameters(text), sql, context, [
    ANY_COLUMN,
  ]);
  if (namesColumnByParameter(derivation)) {
    const rows = unknown("a parameter is part of a column's name in its SQL.", derivation.reads.map(ofRows));
    return { columns: new Map(), rows, isWhole: false };
  }
  // Where it passed for an alias, it may as well begin a clause.
  if (derivation.gaps.length === 0 && text.replace(/'[^']*'/g, "''").search(IN_NAME) >= 0)
    derivation.gaps.push('A parameter is part of a word in its SQL, which may use more columns.');
  const result = resultOf(derivation);
  return {
    ...result,
    rest: result.columns.delete(ANY_COLUMN) ? passesOn[0] : undefined,
    isWhole: allColumns,
  };
}
