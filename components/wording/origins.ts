import type { Disagreement } from '@/lib/answers/shapes/sql';
import type { Origin, Transform } from '@/lib/model/kinds';
import { capitalised, inWords } from '@/lib/model/wording';

const ORIGINS: Record<Origin, string> = {
  unity_catalog: 'Unity Catalog',
  sql: 'the SQL that ran',
  code: 'code',
  openlineage: 'OpenLineage',
  dbt: 'a dbt run',
  snowflake: 'Snowflake’s access history',
  declared: 'a declaration',
};

export function originsInWords(origins: Origin[]): string {
  return capitalised(inWords.format(origins.map((origin) => ORIGINS[origin])));
}

export const TREATMENTS: Record<Transform | 'opaque', string> = {
  copied: 'The value arrives unchanged',
  transformed: 'An expression changes the value',
  aggregated: 'The values of many rows are combined',
  counted: 'It is only counted, so none of its values pass on',
  masked: 'The value is hashed, encrypted or masked',
  opaque: 'It passes through a function whose body is unknown, and which may ignore it',
  join: 'Rows are joined on it',
  filter: 'Rows are filtered by it',
  group: 'Rows are grouped by it',
  sort: 'Rows are sorted by it',
  window: 'A window is partitioned or ordered by it',
  condition: 'It chooses between values, as in a CASE',
};

const USED: Record<Disagreement['uses'][number], string> = {
  join: 'in a join',
  filter: 'in a filter',
  group: 'to group rows',
  sort: 'to sort rows',
  window: 'in a window',
  condition: 'in a condition',
};

/** Which origin says what. Where the SQL uses the source in another way, the two differ only in what they call it. */
export function disagreementInWords({ only, uses }: Disagreement): string {
  if (only === 'sql')
    return 'The SQL has this as a source. Unity Catalog’s lineage of the same write does not.';
  if (uses.length === 0) return 'Unity Catalog lists this as a source. The SQL of the same write does not.';
  const how = inWords.format(uses.map((use) => USED[use]));
  return `Unity Catalog counts this as a source. The SQL uses it too, but ${how}: it steers the result without its own value flowing.`;
}
