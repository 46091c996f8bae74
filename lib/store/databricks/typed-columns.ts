import { quoteIdentifier } from '@/lib/model/names';
import type { Columns, ColumnType } from '@/lib/model/system-tables';

const SQL_TYPES: Record<ColumnType, string> = {
  string: 'STRING',
  json: 'STRING',
  timestamp: 'TIMESTAMP',
  bigint: 'BIGINT',
  boolean: 'BOOLEAN',
};

/** A select list that gives `columns` their names and types, from the expression that `valueOf` gives for each. */
export function typedColumns(
  columns: Columns,
  valueOf: (name: string, type: ColumnType, position: number) => string,
): string {
  return Object.entries(columns)
    .map(
      ([name, type], at) =>
        `CAST(${valueOf(name, type, at)} AS ${SQL_TYPES[type]}) AS ${quoteIdentifier(name)}`,
    )
    .join(', ');
}
