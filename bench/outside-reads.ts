import path from 'node:path';
import { z } from 'zod';
import { literal, select, withDuckDb } from './duckdb';
import type { Lakehouse } from './generate/lakehouse';

const column = z.object({ catalog: z.string(), schema: z.string(), name: z.string(), column: z.string() });

type DeclaredEdge = Record<`${'source' | 'target'}_${'dataset' | 'column'}`, string>;

/** Every fifth table is also read by a report, under an ODBC name. */
export async function outsideReads(lakehouse: Lakehouse): Promise<DeclaredEdge[]> {
  const sql = `SELECT table_catalog AS catalog, table_schema AS schema, table_name AS name, column_name AS column
    FROM ${literal(path.join(lakehouse.export, 'listed_columns.parquet'))} WHERE hash(table_name) % 5 = 0
    QUALIFY row_number() OVER (PARTITION BY table_catalog, table_schema, table_name ORDER BY column_name) <= 10`;
  return (await withDuckDb(':memory:', (db) => select(db, sql, column))).map((each) => ({
    source_dataset: `odbc://DWH/${each.catalog}.${each.schema}.${each.name}`,
    source_column: each.column,
    target_dataset: `powerbi://${each.schema}/${each.name}`,
    target_column: each.column,
  }));
}
