/** Rows on their way into a warehouse: packed as JSON, and unpacked there by one query for each pack. */
import { Problem } from '@/lib/model/errors';
import type { Columns } from '@/lib/model/system-tables';
import type { Parameters, Row } from '@/lib/store/engine';
import { statement } from '@/lib/store/statements';
import { typedColumns } from './typed-columns';

/** A warehouse takes 1,048,576 characters of parameters in one statement. */
const PACK_BYTES = 1_000_000;
/** It takes 16 MiB of statement text, and base64 adds a third. */
const MAX_ROW_BYTES = 12_000_000;

export interface Query {
  text: string;
  parameters: Parameters;
}

function unpacking(columns: Columns, packedRows: string[]): Query {
  const json = `[${packedRows.join(',')}]`;
  const bytes = Buffer.byteLength(json);
  if (bytes > MAX_ROW_BYTES) {
    throw new Problem(
      'too_large',
      `A record of ${bytes} bytes is over the ${MAX_ROW_BYTES} that a warehouse takes.`,
    );
  }
  const fits = bytes <= PACK_BYTES;
  const { text } = statement('databricks/unpack', {
    columns: typedColumns(columns, (_, type, at) =>
      type === 'timestamp' ? `timestamp_millis(CAST(fields[${at}] AS BIGINT))` : `fields[${at}]`,
    ),
    // One row too large for a parameter goes in the text, in an alphabet that cannot end the literal.
    json: fits ? ':json' : `CAST(unbase64('${Buffer.from(json).toString('base64')}') AS STRING)`,
  });
  return { text, parameters: fits ? { json } : {} };
}

/** Queries that together give the rows. There is always one, so that a table can be made from the first. */
export async function* uploads(
  columns: Columns,
  chunks: Iterable<Row[]> | AsyncIterable<Row[]>,
): AsyncGenerator<Query> {
  const names = Object.keys(columns);
  let pack: string[] = [];
  let bytes = 1;
  for await (const chunk of chunks) {
    for (const row of chunk) {
      const packed = JSON.stringify(names.map((name) => row[name]));
      const size = Buffer.byteLength(packed) + 1;
      if (bytes + size > PACK_BYTES && pack.length > 0) {
        yield unpacking(columns, pack);
        [pack, bytes] = [[], 1];
      }
      pack.push(packed);
      bytes += size;
    }
  }
  yield unpacking(columns, pack);
}
