/** Lineage from the SQL that another system's job, report or model holds, under our names for its tables. */
import type { Derivation } from '@/lib/model/derivation';
import { Problem } from '@/lib/model/errors';
import { distinctNames, foldCase, isPath, nodeKey } from '@/lib/model/names';
import { Bridge, type BridgedStatement } from '@/lib/sql-lineage/dialects/bridge';
import { BLANK, BOUND, disguised, LINK, revealed } from '@/lib/sql-lineage/dialects/disguise';
import { namedTables, type WrittenName } from '@/lib/sql-lineage/dialects/named-tables';
import type { Dialect } from '@/lib/sql-lineage/dialects/pieces';
import type {
  Gap,
  SchemaColumn,
  SqlLineage,
  StatementKind,
  StatementLineage,
} from '@/lib/sql-lineage/lineage';
import type { Context } from '@/lib/sources/source';
import { derivationOf } from './derivation';
import { withoutSecrets } from './secrets';

export type { Dialect };

export interface ForeignSql {
  dialect: Dialect;
  /** The parts are as written, without quotes: `db..t` has an empty one. Undefined makes a gap. */
  nameOf(parts: string[], link?: string): string | undefined;
  /** Whole lists by dataset, which count before the context's. */
  schemas?: Record<string, SchemaColumn[]>;
  /** Makes `qualifier.x` a column of the dataset, as DataStage's `ORCHESTRATE.x` is one of the stage's input. */
  values?: { qualifier: string; dataset: string };
}

export interface ForeignStatement {
  kind: StatementKind;
  target?: string;
  derivation: Derivation;
  /** If false, the places of its columns are not known. */
  allColumns: boolean;
  passesOn: StatementLineage['passesOn'];
  /** All that the reader found, where it could read the statement. Its positions are not those of the text. */
  lineage?: StatementLineage;
}

type Reader = Pick<Context, 'readSql' | 'schemasOf'>;

/** A table that lasts for one session of SQL Server, or a variable that holds one. */
const TRANSIENT = /^(?:@|##?[^#]*$)/;

const OPEN_CODE: Gap = { kind: 'dynamic_sql', message: 'A condition or clause is known only at run time.' };

function nameFor(sql: ForeignSql, { parts, link }: WrittenName): string | undefined {
  return TRANSIENT.test(parts[parts.length - 1]) ? undefined : sql.nameOf(parts, link);
}

/** Our name for a dataset as the reader reports it. */
function datasetFor(sql: ForeignSql, reported: string): string | undefined {
  if (isPath(reported)) return reported;
  if (reported.endsWith(BOUND)) return sql.values?.dataset;
  const parts = reported.split('.');
  const link = reported.startsWith(LINK) ? revealed(parts.shift() ?? '') : undefined;
  while (parts.length > 1 && parts[0] === BLANK) parts.shift();
  return nameFor(sql, { parts: parts.map(revealed), link });
}

function distinct(names: (string | undefined)[]): string[] {
  return distinctNames(names.filter((name) => name !== undefined));
}

function unread(cause: string, reads: string[] = [], target?: string): ForeignStatement {
  const gaps = [`The SQL could not be read. ${withoutSecrets(revealed(cause))}`];
  const derivation = { columns: [], steps: [], uses: [], reads, gaps };
  return { kind: 'other', target, derivation, allColumns: false, passesOn: [] };
}

function unreadStatement(sql: ForeignSql, { pieces }: BridgedStatement, cause: string): ForeignStatement {
  const { reads, target } = namedTables(pieces);
  return unread(cause, distinct(reads.map((name) => nameFor(sql, name))), target && nameFor(sql, target));
}

/** Columns that the caller knows of can only come from the one table whose `*` is unknown. */
function withWanted(statement: StatementLineage, wanted: string[]): StatementLineage {
  const { passesOn, columns, gaps } = statement;
  if (wanted.length === 0 || passesOn.length !== 1) return statement;
  const [{ dataset, except }] = passesOn;
  const isOwn = ({ kind, datasets = [] }: Gap): boolean =>
    kind === 'unknown_schema' && datasets.join() === dataset;
  if (!gaps.every((gap) => isOwn(gap) || gap.kind.endsWith('_column'))) return statement;
  const settled = new Set([...except, ...columns.map(({ name }) => name)].map(foldCase));
  const added = wanted
    .filter((name) => !settled.has(foldCase(disguised(name))))
    .map((name) => ({
      name,
      sources: [{ dataset, column: name, transform: 'copied' as const }],
      uses: [],
      steps: [],
    }));
  return { ...statement, columns: [...columns, ...added], gaps: gaps.filter((gap) => !isOwn(gap)) };
}

function translated(sql: ForeignSql, bridge: Bridge, statement: StatementLineage): ForeignStatement {
  const { target, reads, columns, steps, gaps } = statement;
  const reported = reads.concat(target?.dataset ?? []);
  const names = new Map(reported.map((each) => [nodeKey(each), datasetFor(sql, each)]));
  const unnamed = reported.filter((each) => names.get(nodeKey(each)) === undefined);
  const named = (dataset: string): string => names.get(nodeKey(dataset)) ?? dataset;
  const restored: StatementLineage = {
    ...statement,
    target: target && unnamed.includes(target.dataset) ? undefined : target,
    reads: distinct(reads.map(named)),
    columns: columns.map((each) => ({ ...each, type: each.type?.replaceAll('`', '') })),
    steps: steps.map((each) => ({
      ...each,
      expression: bridge.written(each.start, each.expression) ?? each.expression,
    })),
    passesOn: statement.passesOn.filter(({ dataset }) => !unnamed.includes(dataset)),
    gaps: [
      ...gaps.map((gap) => ({ ...gap, datasets: gap.datasets?.map(named) })),
      ...unnamed.map((dataset): Gap => ({
        kind: 'unknown_table',
        dataset,
        message: `It is not known which table ${dataset} is.`,
      })),
    ],
  };
  const lineage = JSON.parse(
    JSON.stringify(restored, (key, field: unknown) =>
      typeof field === 'string' ? withoutSecrets(revealed(key === 'dataset' ? named(field) : field)) : field,
    ),
  ) as StatementLineage;
  const { kind, allColumns, passesOn } = lineage;
  return {
    kind,
    target: lineage.target?.dataset,
    derivation: derivationOf(lineage),
    allColumns,
    passesOn,
    lineage,
  };
}

async function lineageOf(text: string, sql: ForeignSql, reader: Reader): Promise<SqlLineage> {
  const options = {
    catalog: BLANK,
    schema: BLANK,
    flat: sql.dialect !== 'databricks' && sql.dialect !== 'duckdb',
  };
  const blind = await reader.readSql(text, options);
  const tables = distinct(blind.statements.flatMap(({ reads, target }) => [...reads, target?.dataset]));
  const names = tables.map((table) => datasetFor(sql, table));
  const lists = [await reader.schemasOf(distinct(names)), sql.schemas ?? {}].flatMap((each) =>
    Object.entries(each),
  );
  const known = new Map(lists.map(([name, columns]) => [nodeKey(name), columns]));
  const schemas = tables.flatMap((table, place): [string, SchemaColumn[]][] => {
    const columns = known.get(nodeKey(names[place] ?? ''));
    return columns ? [[table, columns.map((each) => ({ ...each, name: disguised(each.name) }))]] : [];
  });
  return schemas.length === 0
    ? blind
    : reader.readSql(text, { ...options, schemas: Object.fromEntries(schemas) });
}

/** Each statement that has lineage or could not be read, in order. */
export async function readForeignSql(
  text: string,
  sql: ForeignSql,
  reader: Reader,
  wanted: string[] = [],
): Promise<ForeignStatement[]> {
  try {
    const bridge = new Bridge(text, { dialect: sql.dialect, qualifier: sql.values?.qualifier.toUpperCase() });
    const { statements, failures } = await lineageOf(bridge.text, sql, reader);
    let holder = 0;
    const found = statements.flatMap((read): [number, ForeignStatement][] => {
      const { kind, position, gaps } = read;
      if (kind === 'session' || (kind === 'other' && gaps.length === 0)) return [];
      while (bridge.statements[holder + 1]?.start <= position.start) holder++;
      const statement = kind === 'query' ? withWanted(read, wanted) : read;
      const open = bridge.statements[holder].isOpen ? [OPEN_CODE] : [];
      return [
        [position.start, translated(sql, bridge, { ...statement, gaps: [...statement.gaps, ...open] })],
      ];
    });
    let next = 0;
    failures.sort((first, second) => first.position.start - second.position.start);
    bridge.statements.forEach((statement, place) => {
      const end = bridge.statements[place + 1]?.start ?? Infinity;
      let cause = statement.refusal;
      for (; failures[next]?.position.start < end; next++) cause ??= failures[next].message;
      if (cause) found.push([statement.start, unreadStatement(sql, statement, cause)]);
    });
    return found.sort(([first], [second]) => first - second).map(([, statement]) => statement);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return [unread(error.message)];
  }
}

/** The text's last query, with the gaps and tables of any statement that could not be read, since it may feed it. */
export async function deriveQuery(
  text: string,
  sql: ForeignSql,
  reader: Reader,
  wanted: string[] = [],
): Promise<ForeignStatement> {
  const statements = await readForeignSql(text, sql, reader, wanted);
  const last = statements.findLast(({ kind, target }) => kind === 'query' || (kind === 'other' && !target));
  if (!last) return unread('It holds no query.');
  const parts = statements
    .filter((each) => each === last || each.kind === 'other')
    .map((each) => each.derivation);
  const gaps = [...new Set(parts.flatMap((each) => each.gaps))];
  return {
    ...last,
    derivation: { ...last.derivation, gaps, reads: distinct(parts.flatMap((each) => each.reads)) },
  };
}
