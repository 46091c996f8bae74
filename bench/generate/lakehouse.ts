import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { z } from 'zod';
import { literal, select, withDuckDb } from '../duckdb';

/** Where the 400 days of ageing end and the batches begin. Fixed, so that a seed always gives the same rows. */
export const DAY_ZERO = Date.UTC(2026, 0, 1);
/** Two hours of five-minute batches. */
export const BATCHES = 24;
/** The last few batches also get a folder each, to be timed one by one. */
export const TIMED_BATCHES = 7;
/** Below this there are too few tables for 26 layers. */
export const SMALLEST_SCALE = 0.004;

/** Each is a folder of `sql`. */
export const SHAPES = ['deep', 'wide'] as const;

const ROOTS = 2000;
const ROWS_PER_FILE = 600_000;

const count = z.coerce.number();
const counts = z.object({
  tables: count,
  columns: count,
  /** Column edges that hold at the end; `edges_ever` adds those that a replacement ended. */
  edges: count,
  edges_ever: count,
  replaced_tables: count,
  reads: count,
  hub_children: count,
  /** Of `column_lineage` and `table_lineage` together. */
  rows: count,
});
const column = z.object({ id: count, dataset: z.string(), column: z.string() });
const root = column.extend({ direction: z.enum(['up', 'down']) });
const newEdge = z.object({ source: column, target: column });
const manifest = z.object({
  counts,
  hub: column,
  /** Columns and directions, drawn evenly by the seed. */
  roots: z.array(root),
  batches: z.array(z.object({ batch: count, events: count, rows: count, new_edges: z.array(newEdge) })),
});

export type Column = z.infer<typeof column>;
export type Root = z.infer<typeof root>;
export type Lakehouse = z.infer<typeof manifest> & ReturnType<typeof layout>;
export interface Recipe {
  seed: number;
  scale: number;
  shape: (typeof SHAPES)[number];
}

const layout = (
  folder: string,
): Record<'export' | 'holding' | 'tags' | 'seeds' | 'catchUp' | 'overlap' | 'manifest', string> & {
  batch(batch: number): string;
} => ({
  export: path.join(folder, 'export'),
  /** The edges that hold at the end of the export, as CSV of two column ids. */
  holding: path.join(folder, 'holding.csv'),
  tags: path.join(folder, 'tags'),
  /** The same as CSV of a column id and a class's number. */
  seeds: path.join(folder, 'seeds.csv'),
  /** The batches before the timed ones. */
  catchUp: path.join(folder, 'catch-up'),
  /** All the batches. */
  overlap: path.join(folder, 'overlap'),
  batch: (batch) => path.join(folder, `batch-${batch}`),
  manifest: path.join(folder, 'manifest.json'),
});

const readSql = (name: string): Promise<string> =>
  readFile(path.join(import.meta.dirname, 'sql', `${name}.sql`), 'utf8');

async function writeParquet(db: DuckDBConnection, relation: string, file: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await db.run(`COPY (FROM ${relation}) TO ${literal(`${file}.parquet`)}`);
}

async function writeEvents(db: DuckDBConnection, folder: string, from: number, to: number): Promise<void> {
  const parts = await select(
    db,
    `SELECT min(id) AS first, max(id) AS last FROM (
       SELECT id, sum(count(event)) OVER (ORDER BY id) // ${ROWS_PER_FILE} AS part
       FROM event LEFT JOIN event_row ON event = id WHERE batch BETWEEN ${from} AND ${to} GROUP BY id
     ) GROUP BY part ORDER BY part`,
    z.object({ first: count, last: count }),
  );
  for (const [part, { first, last }] of parts.entries()) {
    await writeParquet(db, `column_lineage(${first}, ${last})`, path.join(folder, `column_lineage-${part}`));
  }
  const [first, last] = [parts[0].first, parts[parts.length - 1].last];
  for (const table of ['table_lineage', 'query_history']) {
    await writeParquet(db, `${table}(${first}, ${last})`, path.join(folder, table));
  }
}

/** Writes an export of the system tables, two hours of batches to follow it, and what is true of them. */
export async function generate(folder: string, { seed, scale, shape }: Recipe): Promise<Lakehouse> {
  const files = layout(folder);
  const described = await withDuckDb(':memory:', async (db) => {
    const variables = { seed, scale, day_zero: DAY_ZERO, batches: BATCHES, roots: ROOTS };
    for (const [name, value] of Object.entries(variables)) await db.run(`SET VARIABLE ${name} = ${value}`);
    await db.run(`SET VARIABLE export = ${literal(files.export)}`);
    const model = [`${shape}/domains`, 'catalog', `${shape}/parents`, 'wiring', `${shape}/cycles`];
    for (const step of ['macros', ...model, 'events', 'system-tables']) await db.run(await readSql(step));
    await writeEvents(db, files.export, 0, 0);
    for (const view of ['jobs', 'job_run_timeline', 'listed_tables', 'listed_columns']) {
      await writeParquet(db, view, path.join(files.export, view));
    }
    await db.run(`COPY holding TO ${literal(files.holding)} (HEADER false)`);
    await writeParquet(db, 'column_tags', path.join(files.tags, 'column_tags'));
    await db.run(`COPY seed TO ${literal(files.seeds)} (HEADER false)`);
    const [ofExport] = await select(db, await readSql('describe-export'), manifest.omit({ batches: true }));

    await db.run(await readSql('batches'));
    await writeEvents(db, files.overlap, 1, BATCHES);
    await writeEvents(db, files.catchUp, 1, BATCHES - TIMED_BATCHES);
    for (let batch = BATCHES - TIMED_BATCHES + 1; batch <= BATCHES; batch++) {
      await writeEvents(db, files.batch(batch), batch, batch);
    }
    const batches = await select(db, await readSql('describe-batches'), manifest.shape.batches.element);
    return { ...ofExport, batches };
  });
  await writeFile(files.manifest, JSON.stringify(described));
  return { ...described, ...files };
}

export async function readLakehouse(folder: string): Promise<Lakehouse> {
  const files = layout(folder);
  return { ...manifest.parse(JSON.parse(await readFile(files.manifest, 'utf8'))), ...files };
}
