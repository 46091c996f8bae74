/** Comments, tags and expressions for a generated lakehouse, which has none. */
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { groupBy } from '@/lib/model/multimap';
import { literal, select, withDuckDb } from './duckdb';
import type { Lakehouse } from './generate/lakehouse';

const VOCABULARY = 50_000;
const EXPRESSIONS_PER_TABLE = 12;
const STATEMENTS_PER_FILE = 100;

/** Words of four syllables, used as unevenly as those of a language. */
const MACROS = `
  CREATE MACRO syllable(n) AS 'bdfgklmnprstv'[1 + n % 13] || 'aeiou'[1 + n // 13 % 5];
  CREATE MACRO spelled(n) AS syllable(n) || syllable(n // 65) || syllable(n // 4225) || syllable(n * 7);
  CREATE MACRO word(seed) AS spelled(pow(${VOCABULARY}, hash(seed) % 10000 / 10000)::INT);
  CREATE MACRO prose(seed, words) AS array_to_string([word(seed || place) FOR place IN range(words)], ' ') || '.';
  CREATE MACRO expression(a, b, form) AS [
    'coalesce(' || a || ', ' || b || ')', 'round(' || a || ' * ' || b || ' / 100, 2)', 'sha2(upper(trim(' || a || ')), 256)',
    'CASE WHEN ' || b || ' IS NULL THEN NULL ELSE ' || word(a || form) || '(' || a || ') END'][1 + (form % 4)::INT];`;

const TAGGED = 'table_catalog AS catalog_name, table_schema AS schema_name, table_name';
const FILES = {
  tables: `SELECT * REPLACE (prose(table_name, 15) AS comment) FROM tables`,
  columns: `SELECT * REPLACE (if(hash(table_name, column_name) % 10 > 0,
    'The ' || replace(column_name, '_', ' ') || ', ' || prose(table_name || column_name, 6), NULL) AS comment) FROM columns`,
  table_tags: `SELECT ${TAGGED}, 'domain' AS tag_name, word(table_name) AS tag_value FROM tables`,
};

/** Each table is appended to from the one before it. */
const STATEMENTS = `
  SELECT 'INSERT INTO ' || name || ' (' || array_to_string(own, ', ') || ') SELECT ' || array_to_string(
    [expression(theirs[1 + n % len(theirs)], theirs[1 + (n + 1) % len(theirs)], hash(name, n)) FOR n IN range(len(own))], ', '
  ) || ' FROM ' || source || ';' AS text, len(own)::INT AS expressions
  FROM (
    SELECT name, own, lag(name) OVER (ORDER BY name) AS source, lag(own) OVER (ORDER BY name) AS theirs FROM (
      SELECT concat_ws('.', table_catalog, table_schema, table_name) AS name,
        list(column_name ORDER BY ordinal_position)[:${EXPRESSIONS_PER_TABLE}] AS own
      FROM columns GROUP BY ALL
    )
  ) WHERE source IS NOT NULL ORDER BY name`;

export interface Described {
  comments: number;
  expressions: number;
  /** Some of the columns' comments. */
  samples: string[];
}

export function writeDescriptions(lakehouse: Lakehouse, folder: string): Promise<Described> {
  mkdirSync(folder, { recursive: true });
  const file = (name: string): string => literal(path.join(folder, `${name}.parquet`));
  return withDuckDb(':memory:', async (db) => {
    await db.run(MACROS);
    for (const name of ['tables', 'columns'])
      await db.run(
        `CREATE VIEW ${name} AS FROM ${literal(path.join(lakehouse.export, `listed_${name}.parquet`))}`,
      );
    for (const [name, query] of Object.entries(FILES)) await db.run(`COPY (${query}) TO ${file(name)}`);

    const statements = await select(db, STATEMENTS, z.object({ text: z.string(), expressions: z.number() }));
    for (const [part, own] of groupBy(statements.entries(), ([place]) =>
      Math.floor(place / STATEMENTS_PER_FILE),
    ))
      writeFileSync(path.join(folder, `load-${part}.sql`), own.map(([, { text }]) => text).join('\n'));

    const [{ comments, samples }] = await select(
      db,
      `SELECT count(comment)::INT AS comments, min_by(comment, hash(comment), 100) AS samples
       FROM ${file('columns')} WHERE comment IS NOT NULL`,
      z.object({ comments: z.number(), samples: z.array(z.string()) }),
    );
    return { comments, samples, expressions: statements.reduce((sum, each) => sum + each.expressions, 0) };
  });
}
