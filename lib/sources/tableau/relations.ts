/** The tables, files and custom SQL under a data source. */
import { foldCase, outsideTableName } from '@/lib/model/names';
import { locationName, readQuery, SOME_VALUE, tableName, type Connection } from '@/lib/sources/bi/connection';
import { joined, lost, NOTHING, ofColumn, ofRows, passed, unknown, type Trail } from '@/lib/sources/bi/trail';
import type { XmlElement } from '@/lib/sources/files/xml';
import type { Context } from '@/lib/sources/source';
import { anywhereIn, below, namesIn, partsOf } from './document';

type Settings = XmlElement['attributes'];

export interface Relation {
  rows: Trail;
  column(name: string): Trail;
  /** Case-folded, where they are known. */
  names?(): Promise<string[] | undefined>;
}

const SYSTEMS = new Map([
  ['sqlserver', 'mssql'],
  ['azure_sqldb', 'mssql'],
  ['azure_sql_dw', 'mssql'],
  ['genericodbc', 'odbc'],
  ['aurora', 'mysql'],
  ['mariadb', 'mysql'],
]);
/** What Tableau adds to a union, to tell its parts apart. */
const UNION_LABELS = new Set(['Table Name', 'Sheet', 'Path', 'File Paths']);

/** A data source that is published on its own, under the name that its address has. */
export const publishedName = (id: string): string => outsideTableName('tableau', 'datasources', id);

function connectionOf(settings: Settings): Connection {
  const { class: kind = '', server = '', port, dbname, schema, service } = settings;
  const system = SYSTEMS.get(kind) ?? kind.replace(/[^a-z\d]/gi, '');
  if (system === 'odbc') return { system, server: settings['odbc-dsn'] || server, schema };
  // Before catalogs, the database's place held the path of the warehouse.
  const database = dbname?.includes('/') || system === 'oracle' ? undefined : dbname;
  return {
    system,
    server: service && system === 'oracle' ? `${server}/${service}` : server,
    port,
    database,
    schema,
  };
}

function datasetOf(settings: Settings, table: string[], context: Context): string | undefined {
  const { class: kind, filename, directory, dbname } = settings;
  const last = table.at(-1) ?? '';
  if (kind === 'sqlproxy') return dbname && publishedName(dbname);
  if (kind === 'textscan')
    return locationName(`${directory ?? '.'}/${last.replace(/#(?=\w+$)/, '.') || filename}`);
  if (kind === 'hyper' || kind === 'dataengine') return dbname && locationName(dbname);
  if (filename)
    return locationName(
      kind?.startsWith('excel') ? `${filename}/${last.replace(/^'|\$'?$/g, '')}` : filename,
    );
  return tableName(connectionOf(settings), table, context);
}

const unfollowed = (rows: Trail): Relation => ({ rows, column: () => NOTHING });

async function customSql(
  { text, attributes }: XmlElement,
  settings: Settings,
  context: Context,
): Promise<Relation> {
  // Tableau doubles the angle brackets that are not around a parameter.
  const sql = text.replace(/<<|>>|<\[Parameters\]\.\[[^\]]{0,256}\]>/g, (found) =>
    found.length > 2 ? SOME_VALUE : found[0],
  );
  const initial = settings['one-time-sql'] ? `${settings['one-time-sql']}\n;\n` : '';
  const { columns, rows, rest, isWhole } = await readQuery(connectionOf(settings), initial + sql, context);
  const byKey = new Map(Array.from(columns, ([name, trail]) => [foldCase(name), trail]));
  const other = (name: string): Trail =>
    isWhole ? lost(`the custom SQL ${attributes.name} gives no column ${name}.`, [rows]) : NOTHING;
  return {
    rows,
    names: async () => (isWhole ? [...byKey.keys()] : undefined),
    column: (name) => byKey.get(foldCase(name)) ?? (rest ? ofColumn(rest.dataset, name) : other(name)),
  };
}

/** A workbook lists the columns of a file, but not those of a database's table. */
function tableOf(element: XmlElement, dataset: string, context: Context): Relation {
  async function names(): Promise<string[] | undefined> {
    const listed = below(element, 'columns', 'column').map(({ attributes }) => attributes);
    const known = listed.length > 0 ? listed : Object.values(await context.schemasOf([dataset])).at(0);
    return known?.map(({ name = '' }) => foldCase(name));
  }
  return { rows: ofRows(dataset), column: (column) => ofColumn(dataset, column), names };
}

/** A union fills in nulls where a table lacks a column, so it does not show which have it. */
async function unionOf(name: string, parts: Relation[]): Promise<Relation['column']> {
  const gap = `without their schemas, it is unknown which tables of the union ${name} have which column.`;
  const known = new Map<Relation, Set<string>>();
  for (const part of parts) {
    const names = await part.names?.();
    if (names) known.set(part, new Set(names));
  }
  return (own) => {
    const having = parts.filter((part) => known.get(part)?.has(foldCase(own)) ?? !UNION_LABELS.has(own));
    if (having.length === 0 && !UNION_LABELS.has(own))
      return unknown(
        `no table of the union ${name} has the column ${own}.`,
        parts.map(({ rows }) => rows),
      );
    return joined(
      having.map((part) =>
        known.has(part) || having.length === 1 ? part.column(own) : lost(gap, [part.rows]),
      ),
    );
  };
}

export class Relations {
  readonly byName = new Map<string, Relation>();
  readonly rows: Trail[] = [];
  private readonly connections: Map<string | undefined, Settings | undefined>;

  constructor(
    private readonly connection: XmlElement | undefined,
    private readonly context: Context,
  ) {
    const named = below(connection, 'named-connections', 'named-connection');
    this.connections = new Map(
      named.map((each) => [each.attributes.name, below(each, 'connection').at(0)?.attributes]),
    );
  }

  /** `[table].[column]`, as a join or a field's record has it. */
  column(relation: string, name: string): Trail {
    return (
      this.byName.get(relation)?.column(name) ??
      unknown(`${name} is said to come from ${relation}, which it does not have.`)
    );
  }

  async add(element: XmlElement): Promise<Relation> {
    const { name = '' } = element.attributes;
    const relation = this.byName.get(name) ?? (await this.read(element));
    if (name !== '') this.byName.set(name, relation);
    this.rows.push(relation.rows);
    return relation;
  }

  private async read(element: XmlElement): Promise<Relation> {
    const { name = '', type = 'table', table, connection } = element.attributes;
    const only = this.connections.size === 1 ? [...this.connections.values()][0] : undefined;
    const settings = this.connections.get(connection) ?? only ?? this.connection?.attributes ?? {};
    if (type === 'text') return customSql(element, settings, this.context);
    if (type === 'table') {
      const dataset = datasetOf(settings, partsOf(table), this.context);
      if (dataset) return tableOf(element, dataset, this.context);
      return unfollowed(unknown(`its ${settings.class} connection does not say where the table ${name} is.`));
    }
    const parts: Relation[] = [];
    for (const inner of below(element, 'relation')) parts.push(await this.add(inner));
    const rows = joined(parts.map((part) => part.rows));
    if (type === 'union') return { rows, column: await unionOf(name, parts) };
    if (type !== 'join' && type !== 'collection')
      return unfollowed(unknown(`${name} is a relation of the kind ${type}, which is not followed.`, [rows]));
    const keys = below(element, 'clause')
      .flatMap((clause) => anywhereIn(clause, 'expression'))
      .flatMap(({ attributes }) => namesIn(attributes.op))
      .flatMap((key) => (key.length === 2 ? this.column(key[0], key[1]) : []));
    return unfollowed(passed('join', keys));
  }
}
