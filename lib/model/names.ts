/**
 * The only code that parses, quotes or case-folds a name. `sql/fragments/` holds the same rules for rows
 * that never leave the engine, and a contract test holds the two equal.
 */
import { roleOf, type NodeKind } from './kinds';

export const MAX_NAME_LENGTH = 4096;

const PATH = /^(?:\/|(?:s3[an]?|abfss?|wasbs?|adl|gs|r2|dbfs|hdfs|file):)/i;
const URI = /^([a-z][a-z0-9+._-]*):\/\//i;
const PART = /`((?:[^`]|``)*)`|([^.`]+)/y;

/** Lower case, but for the two letters that JavaScript, Spark and DuckDB lower differently. */
export function foldCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

export function isPath(name: string): boolean {
  return PATH.test(name);
}

/** Whether the name is Unity Catalog's, and so belongs to a metastore. */
export function isCatalogName(name: string): boolean {
  return !isPath(name) && !name.includes(':');
}

/** How a table is named where two metastores have one of that name. */
export function withMetastore(metastore: string, name: string): string {
  return `${metastore}:${name}`;
}

export function splitMetastore(name: string): { metastore: string | undefined; name: string } {
  const match = /^([^:/]+):([^:/.]+\.[^:/.]+\.[^:/.]+)$/.exec(name);
  return match ? { metastore: match[1], name: match[2] } : { metastore: undefined, name };
}

function normalisePath(path: string): string {
  const schemeEnd = path.startsWith('/') ? 0 : path.indexOf(':');
  return (path.slice(0, schemeEnd).toLowerCase() + path.slice(schemeEnd))
    .replace(/^s3[an]:/, 's3:')
    .replace(/^(abfs|wasb):/, '$1s:')
    .replace(/^dbfs:\/+Volumes\//, '/Volumes/')
    .replace(/^file:\/(?!\/)/, 'file:///')
    .replace(/^(.*[^/]|\/)\/*$/s, '$1');
}

/** A dataset or process name as it is shown: no quotes, and one spelling of each storage scheme. */
export function nodeSpelling(name: string): string {
  return isPath(name) ? normalisePath(name) : name.replaceAll('`', '');
}

/** What two spellings of one dataset or process share. Storage is case-sensitive, so paths keep their case. */
export function nodeKey(name: string): string {
  return isPath(name) ? normalisePath(name) : foldCase(nodeSpelling(name));
}

/** One spelling of each dataset or process: its last. */
export function distinctNames(names: string[]): string[] {
  return [...new Map(names.map((name) => [nodeKey(name), name])).values()];
}

/** A column without its quotes. A quoted struct field, `geo`.`lat`, counts as its column. */
export function columnSpelling(name: string): string {
  const quoted = /^`((?:[^`]|``)+)`(?:\..*)?$/s.exec(name);
  return quoted ? quoted[1].replaceAll('``', '`') : name;
}

/** The columns that a name may be a field of: `a` and `a.b` for `a.b.c`. */
export function structsAround(key: string): string[] {
  return [...key.matchAll(/\./g)].map(({ index }) => key.slice(0, index));
}

/** Whether two case-folded names are one column, or a struct and what may be its field. */
export function sharesValues(first: string, second: string): boolean {
  return first === second || first.startsWith(`${second}.`) || second.startsWith(`${first}.`);
}

export function quotePart(part: string): string {
  return /^[\p{L}\p{N}_-]+$/u.test(part) ? part : quoteIdentifier(part);
}

/** One part of a name, safe to place in Databricks SQL. */
export function quoteIdentifier(part: string): string {
  return `\`${part.replaceAll('`', '``')}\``;
}

/** Splits at the dots outside backticks, and unquotes. Undefined if the text is not such a name. */
export function splitParts(text: string): string[] | undefined {
  const parts: string[] = [];
  PART.lastIndex = 0;
  for (let match = PART.exec(text); match; match = PART.exec(text)) {
    parts.push(match[2] ?? match[1].replaceAll('``', '`'));
    if (PART.lastIndex === text.length) return parts;
    if (text[PART.lastIndex++] !== '.') break;
  }
  return undefined;
}

/** The text that names a dataset or one of its columns in a command, a URL or a ticket. */
export function formatName(dataset: string, column: string | null = null): string {
  if (column === null) return dataset;
  const ownDots = isPath(dataset) || URI.test(dataset);
  return `${ownDots ? quoteIdentifier(dataset) : dataset}.${quotePart(column)}`;
}

export interface Reading {
  dataset: string;
  /** Nothing for the dataset itself; else a column, then any struct fields. */
  path: string[];
}

/** Every way to read the text as a dataset and a column, the longest dataset first. */
export function readingsOf(text: string): Reading[] {
  const readings: Reading[] = [];
  const unquote = (name: string): string => splitParts(name)?.join('.') ?? name;
  let quoted = false;
  for (let index = 0; index < text.length; index++) {
    if (text[index] === '`') quoted = !quoted;
    const path = text[index] === '.' && !quoted ? splitParts(text.slice(index + 1)) : undefined;
    if (path) readings.push({ dataset: unquote(text.slice(0, index)), path });
  }
  return [{ dataset: unquote(text), path: [] }, ...readings.reverse()];
}

/** Processes and consumers are named `<scheme>://<workspace or namespace>/<id>`. */
const KIND_OF_SCHEME = new Map<string, NodeKind>([
  ['job', 'job'],
  ['pipeline', 'pipeline'],
  ['notebook', 'notebook'],
  ['query', 'query'],
  ['openlineage', 'outside_job'],
  ['process', 'outside_job'],
  ['declared', 'declaration'],
  ['dashboard', 'dashboard'],
  ['alert', 'alert'],
  ['genie', 'genie_space'],
  ['model', 'model'],
  ['kafka', 'topic'],
  ['kinesis', 'topic'],
  ['pubsub', 'topic'],
]);

/** The kind that a name implies, where no source has stated one. */
export function impliedKind(name: string): NodeKind {
  if (isPath(name)) return name.startsWith('/Volumes/') ? 'volume' : 'path';
  if (isCatalogName(name)) return 'table';
  return KIND_OF_SCHEME.get(URI.exec(name)?.[1].toLowerCase() ?? '') ?? 'outside_table';
}

/** In place of a workspace, for a dashboard that is known only as a file. */
export const FILE_WORKSPACE = 'file';

export function dashboardName(workspace: string, id: string): string {
  return `dashboard://${workspace}/${id}`;
}

/** A job of another system, such as `process://dbt/shop/orders`. */
export function outsideProcessName(system: string, ...path: string[]): string {
  return nodeSpelling(`process://${system}/${path.join('/')}`);
}

/** A table of another system, as OpenLineage names it: `oracle://host:1521/service.schema.table`. */
export function outsideTableName(system: string, address: string, ...parts: string[]): string {
  return nodeSpelling(`${system}://${address.replaceAll('/', '-')}/${parts.join('.')}`);
}

/** Whether the text is as `formatName` gives a dashboard's metric. */
export function isMetricName(text: string): boolean {
  return /^`dashboard:\/\/[^`]+`\./i.test(text);
}

export function isDatasetName(name: string): boolean {
  return roleOf(impliedKind(name)) === 'dataset';
}

export interface Place {
  /** A catalog, or an outside system such as `s3://bucket`. */
  system: string;
  /** A schema or folder; empty where there is none. */
  schema: string;
  label: string;
}

/** Where a name sits in the catalog tree. */
export function placeOf(name: string): Place {
  const uri = /^([^/]*:\/\/[^/]*|\/Volumes|dbfs:)\/(.+)$/s.exec(name);
  const rest = uri ? uri[2] : name;
  const cut = rest.lastIndexOf(isPath(name) || /^https?:/i.test(name) ? '/' : '.');
  const [parent, label] = cut <= 0 ? ['', rest] : [rest.slice(0, cut), rest.slice(cut + 1)];
  if (uri) return { system: uri[1], schema: parent, label };
  const [system, ...schema] = parent.split('.');
  return { system, schema: schema.join('.'), label };
}

/** By code unit, so that the order is the same on every machine. */
export function compareNames(first: string, second: string): number {
  return first < second ? -1 : Number(first > second);
}

/** Where a process or consumer lives, and its id there. */
export function splitProcess(name: string): { workspace: string; id: string } {
  const [, workspace = '', id = name] = /^[^:]+:\/\/([^/]*)\/(.*)$/s.exec(name) ?? [];
  return { workspace, id };
}

/** Whether a process stands for all the statements of a workspace that ran outside any job, notebook or query. */
export function isAdHoc(process: string): boolean {
  return splitProcess(process).id === 'adhoc';
}

/** Nodes that only carry facts about others: a catalog (`main.*`), a workspace, and a view's definition. */
export function isContainer(name: string): boolean {
  return /^(?:workspace:\/\/|definition:\/\/|[^.:/]*\.\*$)/.test(name);
}

export function definitionNodeOf(view: string): string {
  return `definition://${view}`;
}

const DEFINER = 'declared://view/';

/** Who states the edges of a view's definition. Each view has its own, which shows to those who see its tables. */
export function definerOf(digest: string): string {
  return DEFINER + digest;
}

export function isDefiner(name: string): boolean {
  return name.startsWith(DEFINER);
}

export function catalogNodeOf(table: string): string {
  return `${table.split('.', 1)[0]}.*`;
}

export function workspaceNodeOf(process: string): string {
  return `workspace://${splitProcess(process).workspace}`;
}

/** The name and each whole-part prefix of it: `main`, `main.sales`; or `s3:`, `s3://lake`, `s3://lake/raw`. */
export function prefixesOf(key: string): string[] {
  const isUri = !isCatalogName(key);
  // A dot parts an outside table's name, but not a host's or a file's.
  const dotsFrom = isPath(key) ? Infinity : isUri ? (/^[^/]*\/\/[^/]*/.exec(key)?.[0].length ?? 0) : 0;
  const cuts = [...key.matchAll(isUri ? /[./]/g : /\./g)].filter(({ 0: mark, index }) =>
    mark === '.' ? index >= dotsFrom : index > 0 && key[index - 1] !== '/',
  );
  return [...cuts.map(({ index }) => key.slice(0, index)), key];
}

/** A prefix as an admin writes it, such as `main.sales.*`, `s3://lake/raw/` or `<metastore id>:main`. */
export function readPrefix(text: string): { metastore: string | undefined; key: string } {
  const [, metastore, name = text] = isPath(text) ? [] : (/^([^:/]+):([^:/]+)$/.exec(text) ?? []);
  return { metastore, key: nodeKey(name.replace(/(?<=.)[./]\*$/, '')).replace(/(?<=.)\/+$/, '') };
}

/** What stands for a node or column that the reader may not see. The token says nothing of the name. */
export function placeholder(token: string): string {
  return `hidden-${token}`;
}

export function isPlaceholder(name: string): boolean {
  return /^hidden-[0-9a-f]{12}$/.test(name);
}
