/** From a stage's connection to our names for its tables. Only parts that are known to be no secret are taken. */
import { MAX_NAME_LENGTH, nodeSpelling, outsideTableName } from '@/lib/model/names';
import { serverAddress, storageName } from '@/lib/sources/addresses';
import type { Dialect } from '@/lib/sources/sql/foreign';
import { scrubbed, withoutLogin } from './secrets';

/** The first of these settings that has a value, with its parameters filled in. */
export type Setting = (...keys: string[]) => string | undefined;

export interface Database {
  system: string;
  address: string;
  dialect: Dialect;
  /** What a name without them is in. */
  database?: string;
  schema?: string;
}

const DIALECTS = new Map<string, Dialect>([
  ['oracle', 'oracle'],
  ['db2', 'db2'],
  ['mssql', 'tsql'],
  ['sybase', 'tsql'],
  ['postgres', 'postgres'],
  ['redshift', 'postgres'],
  ['netezza', 'postgres'],
  ['greenplum', 'postgres'],
  ['mysql', 'mysql'],
  ['snowflake', 'snowflake'],
  ['databricks', 'databricks'],
  ['hive', 'databricks'],
]);
const DRIVERS = new Map([
  ['sqlserver', 'mssql'],
  ['postgresql', 'postgres'],
  ['mariadb', 'mysql'],
  ['hive2', 'hive'],
]);
/** Their tables are in the user's own schema unless a name says otherwise. */
const OWN_SCHEMA = new Set(['oracle', 'db2']);
const JDBC = /^jdbc:(?:ibm:|datadirect:|jtds:)?(\w+):(?:thin:|oci8?:)?(.*)$/is;
const SERVER = /^(?:\/\/)?([\w.#$\\-]+)(:(?:\d+|#[\w.$]+#))?(?:[/:]([\w.#$-]*))?(?:$|[;?:/,])/;
const DATABRICKS_HOST = /\.(?:databricks\.com|azuredatabricks\.net)$/i;
const PART = /"([^"]*)"|`([^`]*)`|\[([^\]]*)\]|((?:#[\w.$]+#|[^.])+)|\.(?=\.)/g;

const firstWord = (text: string): string => /^[\p{L}\p{N}_.#$ -]*/u.exec(text)?.[0].trim() ?? '';

function optionIn(text: string, name: string): string | undefined {
  return new RegExp(String.raw`[;?&(:]\s*(?:${name})\s*=\s*([\w.#$-]+)`, 'i').exec(text)?.[1];
}

/** A parameter keeps its spelling. */
function addressOf(system: string, server: string): string {
  return server === '' || server.includes('#') ? server : serverAddress(system, server);
}

function database(system: string, address = '', more: Partial<Database> = {}): Database {
  return { system, address: address || 'default', dialect: DIALECTS.get(system) ?? 'ansi', ...more };
}

/** An alias, `host:port/service`, or a descriptor. */
function oracleAt(written: string): Database {
  const text = withoutLogin(written);
  const described = optionIn(text, 'host');
  const [, host, port = '', service] = SERVER.exec(text) ?? [];
  const address = described ? `${described}:${optionIn(text, 'port') ?? 1521}` : host && host + port;
  const name = optionIn(text, 'service_?name|sid') ?? (port ? service : undefined);
  return database('oracle', address, { database: name });
}

function snowflakeAt(host = '', name?: string, schema?: string): Database {
  return database('snowflake', addressOf('snowflake', firstWord(host)), {
    database: name,
    schema,
  });
}

function jdbcAt(url: string): Database {
  const [, driver, rest] = JDBC.exec(url) ?? [];
  if (!driver) return database('jdbc', /^#[\w.$]+#/.exec(url)?.[0]);
  const system = DRIVERS.get(driver.toLowerCase()) ?? driver.toLowerCase();
  if (system === 'oracle') return oracleAt(rest);
  const [, host = '', port = '', path] = SERVER.exec(withoutLogin(rest)) ?? [];
  const [name, schema] = [optionIn(rest, 'database(?:Name)?|db'), optionIn(rest, '(?:current|Conn)?Schema')];
  if (system === 'snowflake') return snowflakeAt(host, name, schema);
  if (system === 'databricks' || DATABRICKS_HOST.test(host))
    return database('databricks', host, {
      database: optionIn(rest, '(?:Conn)?Catalog'),
      schema: schema ?? path,
    });
  return database(system, addressOf(system, host + port), { database: name ?? (path || undefined), schema });
}

function connectionOf(type: string, setting: Setting): Database | undefined {
  const named = (...keys: string[]): string => firstWord(withoutLogin(setting(...keys) ?? ''));
  const url = setting('url', 'connectionurl');
  if (/^(?:Px)?Ora/i.test(type)) return oracleAt(setting('server', 'remoteserver', 'database') ?? '');
  if (/DB2|^UDB/i.test(type))
    return database('db2', named('database', 'dbname', 'clientdbname', 'servername'));
  if (/^Snowflake/i.test(type) && !url?.startsWith('jdbc:')) {
    const account = [named('accountname'), named('region')].filter(Boolean).join('.');
    return snowflakeAt(account, setting('database'), setting('schema'));
  }
  if (/^(?:JDBC|Snowflake|Hive)/i.test(type)) return jdbcAt(url ?? '');
  if (/ODBC|^DRS/i.test(type)) {
    const source = setting('datasource', 'dsn', 'connectionname') ?? '';
    const name =
      optionIn(`;${source}`, 'dsn') ?? (source.includes('=') ? '' : firstWord(withoutLogin(source)));
    return database('odbc', name, /databricks/i.test(name) ? { dialect: 'databricks' } : {});
  }
  if (/^Salesforce/i.test(type))
    return database('salesforce', SERVER.exec(withoutLogin(url?.replace(/^\w+:/, '') ?? ''))?.[1]);
  const system = /teradata|netezza|greenplum|sybase|informix/i.exec(type)?.[0].toLowerCase();
  return system ? database(system, named('server', 'datasource', 'database')) : undefined;
}

/** Undefined if the type of stage is no database's. */
export function databaseOf(type: string, setting: Setting): Database | undefined {
  const found = connectionOf(type, setting);
  if (!found || found.schema || !OWN_SCHEMA.has(found.system)) return found;
  return { ...found, schema: firstWord(setting('username', 'userid', 'user') ?? '') || undefined };
}

export function partsOf(table: string): string[] {
  return Array.from(table.trim().matchAll(PART), (match) => match.slice(1).join('').trim());
}

export function tableIn(
  { system, address, dialect, ...defaults }: Database,
  written: string[],
): string | undefined {
  const [table, schema, catalog, ...server] = written.toReversed();
  const parts = [...server, catalog || defaults.database, schema || defaults.schema, table].flatMap(
    (part) => part || [],
  );
  if (!table || !parts.every((part) => /^[^\p{Cc}'"(),;=@:]+$/u.test(part))) return undefined;
  const isInCatalog =
    dialect === 'databricks' && system !== 'hive' && parts.length === 3 && !parts.join().includes('#');
  return whole(isInCatalog ? nodeSpelling(parts.join('.')) : outsideTableName(system, address, ...parts));
}

function whole(name: string): string | undefined {
  return name.length <= MAX_NAME_LENGTH ? scrubbed(name) : undefined;
}

/** A relative path starts in the project's folder. */
export function fileAt(project: string, path: string): string | undefined {
  const [, scheme, rest] =
    /^(?:(s3[an]?|abfss?|wasbs?|adl|gs|hdfs|file):\/\/)?(.*)$/is.exec(path.trim()) ?? [];
  // One job writes `#Folder#name` where the next reads `#Folder#/name`.
  const steps = rest
    .replace(/^#[\w.$]+#(?=[\p{L}#])/u, '$&/')
    .replace(/\?[\w.-]+=.*/s, '')
    .split(/[\\/]/)
    .filter((step) => step !== '' && step !== '.');
  if (steps.length === 0) return undefined;
  if (scheme && !/^[\\/]/.test(rest)) {
    // A parameter is no fragment of the URI.
    const uri = `${scheme}://${steps.join('/')}`.replaceAll('#', '%23');
    return whole(storageName(uri).replaceAll('%23', '#'));
  }
  const isRooted = /^(?:[\\/#]|[a-z]:)/i.test(rest);
  return whole(
    nodeSpelling(
      `${scheme ?? 'file'}:///${[...(isRooted ? [] : [project]), ...steps].filter(Boolean).join('/')}`,
    ),
  );
}

/** The URI of an object store's or topic's stage. Undefined for other types; empty where a part is missing. */
export function uriOf(type: string, setting: Setting): string | undefined {
  const path = setting('filename', 'filenamesource', 'filenametarget', 'filepath', 'file', 'prefix') ?? '';
  const under = (root: string | undefined): string => (root && fileAt('', `${root}/${path}`)) || '';
  const bucket = setting('bucket', 'bucketname');
  if (/^AmazonS3/i.test(type)) return under(bucket && `s3://${bucket}`);
  if (/^(?:GoogleCloudStorage|GCS)/i.test(type)) return under(bucket && `gs://${bucket}`);
  if (/^cloudobjectstorage/i.test(type)) return under(bucket && `s3://${bucket}`).replace(/^s3/, 'cos');
  if (/^Azure.*(?:Storage|Lake)/i.test(type)) {
    const container = setting('container', 'containersource', 'containertarget', 'filesystem');
    const account = firstWord(setting('storageaccountname', 'accountname') ?? '');
    return under(container && account && `abfss://${container}@${account}.dfs.core.windows.net`);
  }
  if (!/^Kafka/i.test(type)) return undefined;
  const [, host = 'default', port = ''] =
    SERVER.exec(withoutLogin(setting('kafkaserverhostname', 'serverhostname', 'hostname') ?? '')) ?? [];
  const topic = setting('topicname', 'topic');
  return (topic && whole(outsideTableName('kafka', host + port, topic))) || '';
}
