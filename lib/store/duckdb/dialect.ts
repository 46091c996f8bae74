import type { Parameters } from '@/lib/store/engine';
import type { ColumnType } from '@/lib/model/system-tables';

export const DUCKDB_TYPES: Record<ColumnType, string> = {
  string: 'VARCHAR',
  json: 'VARCHAR',
  timestamp: 'TIMESTAMP',
  bigint: 'BIGINT',
  boolean: 'BOOLEAN',
};

/** What macros cannot cover: functions of any number of arguments, table options, and one plan. */
const REWRITES: Record<string, string> = {
  'xxhash64(': 'hash(',
  'array(': 'list_value(',
  'USING DELTA': '',
  "TBLPROPERTIES ('delta.appendOnly' = 'true')": '',
  'CREATE OR REPLACE TABLE tmp_': 'CREATE OR REPLACE TEMP TABLE tmp_',
  // DuckDB hashes whatever a recursion is joined to, here every edge. Hidden like this, the frontier is hashed.
  '/* hash walk */': 'WITH walk AS MATERIALIZED (FROM walk)',
};

const TOKEN =
  /'(?:[^']|'')*'|"(?:[^"]|"")*"|`((?:[^`]|``)*)`|::|:([a-z_]\w*)|\b(?:xxhash64\(|array\(|USING DELTA|TBLPROPERTIES \([^)]*\)|CREATE OR REPLACE TABLE tmp_)|\/\* hash walk \*\//g;

export interface Translation {
  text: string;
  /** Undefined if there are none: a statement that is prepared is planned twice, which is most of a small one's cost. */
  values?: Record<string, string | number | null>;
}

/** Databricks SQL as DuckDB reads it, with just the parameters that it mentions. */
export function translate(text: string, parameters: Parameters): Translation {
  let values: Translation['values'];
  const translated = text.replace(TOKEN, (token, identifier?: string, marker?: string) => {
    if (identifier !== undefined) return `"${identifier.replaceAll('``', '`').replaceAll('"', '""')}"`;
    if (marker === undefined) return REWRITES[token] ?? token;
    const value = parameters[marker];
    if (value === undefined) throw new Error(`No value was given for :${marker}`);
    const isWhole = typeof value === 'number' && Number.isInteger(value);
    // Whole numbers go in as literals, which DuckDB uses to skip row groups whatever the column's width.
    if (isWhole) return `CAST(${value} AS BIGINT)`;
    if (typeof value === 'boolean') return String(value);
    (values ??= {})[marker] = value;
    return `$${marker}`;
  });
  return { text: translated, values };
}
