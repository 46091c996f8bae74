/**
 * What `readSql` takes and gives. All of it is plain data, so it can cross to a worker.
 *
 * A dataset is a table's parts joined by dots, without quotes, or a path. Datasets and columns keep the spelling
 * of the schema where there is one, else that of the text, so compare them by `nodeKey` and `foldCase`.
 */
import type { DatasetKind, Transform } from '@/lib/model/kinds';
import type { Tag } from '@/lib/model/tags';

export interface SchemaColumn {
  name: string;
  /** As Databricks writes it. Needed only to expand a struct: `address.*`, `inline(items)`. */
  type?: string;
}

export interface SqlOptions {
  /** Where short names live until a `USE` says otherwise. */
  catalog?: string;
  schema?: string;
  /** Values for `${name}`, `{{ name }}`, `:name` and `IDENTIFIER(name)`. */
  variables?: Record<string, string>;
  /** Full names. A short name that no default completes means the one of these that ends in it. */
  knownTables?: string[];
  /** Each table's columns in order, by full name. A list must be whole: leave out a table known only in part. */
  schemas?: Record<string, SchemaColumn[]>;
  /** Only the tables are wanted: columns get their names, and no sources, uses or steps. */
  outline?: boolean;
  /** The dialect has no structs, so in `a.b` the `a` can only be a table. */
  flat?: boolean;
}

/** A temporary view or a function that a text leaves defined. */
export interface Definition {
  kind: 'view' | 'function';
  key: string;
  /** The statement, unless it takes more than that to tell what the name holds. */
  text?: string;
  /** The defaults where it stands. */
  catalog?: string;
  schema?: string;
}

/** The texts that are read together with one, such as a pipeline's other files. This alone is not plain data. */
export interface OtherTexts {
  /** `within` is the borrowed definition that has the name, if it is not the text itself. */
  definitionOf(kind: Definition['kind'], key: string, within?: Definition): Definition | undefined;
  writes(table: string): boolean;
}

/** Offsets count UTF-16 units of `SqlLineage.text`; lines and columns start at 1. */
export interface Position {
  start: number;
  end: number;
  line: number;
  column: number;
}

export interface ColumnName {
  dataset: string;
  column: string;
}

/** A column whose value flows into another. */
export interface Source extends ColumnName {
  /** Along one route the strongest change counts; among routes, the one that shows most of the value. */
  transform: Extract<Transform, 'copied' | 'transformed' | 'aggregated' | 'masked'>;
  /** It is only counted, so none of its values pass on. */
  counted?: true;
  /** It passes through a function whose body is unknown, and which may ignore it. */
  opaque?: true;
}

/** A column that decides which rows or which value, without its own value flowing. */
export interface Use extends ColumnName {
  use: Exclude<Transform, Source['transform'] | 'counted'>;
}

/** One expression on the way to a column. Columns share steps, so walk them with a set of those seen. */
export interface Step {
  /** The name that the expression is given. */
  name: string;
  /** The CTE, subquery alias, temporary view, variable or function that holds it; absent in the outermost query. */
  within?: string;
  /** As written, with literals and comments, and without its alias. Where branches meet, a keyword: `UNION`. */
  expression: string;
  /** Where it starts in the text, which may be in an earlier statement. */
  start: number;
  /** The steps that it reads, as indexes into the statement's `steps`. Only a recursive CTE makes a cycle. */
  steps: number[];
  /** The columns of tables that it reads itself. */
  columns: ColumnName[];
}

export interface OutputColumn {
  name: string;
  /** Only where it is declared or explicitly cast; as written. */
  type?: string;
  sources: Source[];
  /** What steers this column alone: `CASE` and `FILTER` conditions, window keys, a pivot's key. */
  uses: Use[];
  /** Its last steps: one for each branch of a union or a `MERGE`, none where `*` copies it from a table. */
  steps: number[];
}

export interface Expectation {
  name: string;
  expression: string;
  onViolation: 'warn' | 'drop' | 'fail';
  /** Columns of the target. */
  columns: string[];
}

/** What DDL does to the statement's target. A struct's field is named by `column` and `field`. */
export type SchemaChange =
  | { change: 'drop_table' }
  | { change: 'rename_table'; to: string }
  | { change: 'add_column'; column: string; field?: string; type?: string }
  | { change: 'drop_column'; column: string; field?: string }
  | { change: 'rename_column'; column: string; field?: string; to: string }
  | { change: 'retype_column'; column: string; field?: string; type: string };

/** A column mask that DDL sets on the statement's target, or drops. */
export interface MaskChange {
  column: string;
  isSet: boolean;
}

/** A tag that DDL sets on a column of the statement's target, or without one on the target itself. */
export interface TagChange extends Tag {
  column?: string;
}

/** Something that could not be known. What a statement does report is certain, but with a gap it is not all. */
export interface Gap {
  kind:
    | 'unknown_schema' // `*` or a position needs columns that were not given
    | 'unknown_column' // no table in scope has it
    | 'ambiguous_column' // several tables have it, or may
    | 'unknown_table' // a short name that nothing completes; it is reported as written
    | 'dynamic_sql' // a name or statement known only at run time
    | 'mismatch' // lists that should be of one length are not
    | 'unsupported';
  /** For the user. It holds names, never literals. */
  message: string;
  /** A dataset that is reported as written, since its full name is unknown. */
  dataset?: string;
  /** Every dataset that the message names. */
  datasets?: string[];
  /** The parts of a column's name as written, where it is unknown or ambiguous. */
  name?: string[];
}

export type StatementKind =
  | 'query'
  | 'create' // a table or any kind of view, with or without a query; see `target.kind`
  | 'clone'
  | 'insert'
  | 'merge'
  | 'update'
  | 'delete' // also TRUNCATE
  | 'copy'
  | 'cdc' // APPLY CHANGES and AUTO CDC
  | 'alter'
  | 'drop'
  | 'session' // USE, variables, temporary views, functions: they matter through later statements
  | 'other'; // has no lineage, such as GRANT or OPTIMIZE

/** Each statement of a script or procedure has its own entry, as has each target of a multi-insert. */
export interface StatementLineage {
  position: Position;
  kind: StatementKind;
  /** `kind` is given where the statement says what the target is. */
  target?: { dataset: string; kind?: DatasetKind };
  /** Whether nothing of the target's earlier content outlives the statement. */
  replaces: boolean;
  /** Set for `CREATE … IF NOT EXISTS`. */
  ifNotExists?: true;
  /** In a branch, a loop or a procedure's definition, so that it may not run. */
  conditional: boolean;
  /** The columns written, or those of a bare query, in order. */
  columns: OutputColumn[];
  /** False where a gap hides some of the columns, so that one that is not listed may still exist. */
  allColumns: boolean;
  /** Datasets of unknown schema whose columns `*` passes on under their own names, but for those in `except`. */
  passesOn: { dataset: string; except: string[] }[];
  steps: Step[];
  /** Join, filter, group, sort and window columns, at any depth. */
  uses: Use[];
  /** Tables and paths, through any temporary views. A `session` statement lists only its own. */
  reads: string[];
  /** Every table column that it names, even to no effect: without any one of them it fails. */
  named: ColumnName[];
  expectations: Expectation[];
  changes: SchemaChange[];
  /** These two only where there are any. */
  masks?: MaskChange[];
  tags?: TagChange[];
  gaps: Gap[];
}

/** A statement that could not be read. The others go on. */
export interface SqlFailure {
  position: Position;
  message: string;
}

export interface SqlLineage {
  /** The text with its variables filled in and notebook markers blanked, line for line. */
  text: string;
  /** In the order that they run, which for a pipeline is that of their dependencies. */
  statements: StatementLineage[];
  failures: SqlFailure[];
  /** The columns of each table that the text creates or alters, as it leaves them: `schemas` for the next text. */
  schemas: Record<string, SchemaColumn[]>;
  /** In the order that they run. */
  definitions: Definition[];
}

/** What `tablesIn` gives. Fetch the schemas of both: an `INSERT` by position needs its target's. */
export interface SqlTables {
  reads: string[];
  writes: string[];
}
