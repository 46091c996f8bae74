import type { Row } from '@/lib/store/engine';

/** The rows of a DuckDB query over local files, which a warehouse cannot read for itself. */
export async function* localRows(fileQuery: string): AsyncGenerator<Row[]> {
  const { openDuckDb } = await import('@/lib/store/duckdb/engine');
  const reader = await openDuckDb(':memory:');
  try {
    yield* reader.rows({ name: 'local files', text: fileQuery });
  } finally {
    await reader.close();
  }
}
