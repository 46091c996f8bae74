/** Values on their way to the driver and back. */
import { DBSQLParameter, DBSQLParameterType } from '@databricks/sql';
import { parseTime } from '@/lib/model/time';
import type { Parameters, Row } from '@/lib/store/engine';

/** The parameters that `text` mentions, since a warehouse limits their number and their total size. */
export function bind(text: string, parameters: Parameters): Record<string, DBSQLParameter> {
  const mentioned = new Set(Array.from(text.matchAll(/:(\w+)/g), ([, name]) => name));
  return Object.fromEntries(
    Object.entries(parameters)
      .filter(([name]) => mentioned.has(name))
      .map(([name, value]) => {
        // Left to itself the driver binds a small number as INT, and sums of it then overflow.
        const type = Number.isSafeInteger(value) ? DBSQLParameterType.BIGINT : undefined;
        return [name, new DBSQLParameter({ type, value })];
      }),
  );
}

/** Makes instants of the named columns, in place. Arrow results give a `Date`, others text in the session's zone. */
export function withInstants(rows: Row[], timeColumns: string[]): Row[] {
  for (const column of timeColumns) {
    for (const row of rows) {
      const value = row[column];
      if (value !== null) row[column] = typeof value === 'string' ? parseTime(value) : Number(value);
    }
  }
  return rows;
}
