import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { groupBy } from '@/lib/model/multimap';
import { nodeKey } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import type { SchemaColumn } from '@/lib/sql-lineage/lineage';
import { StoredSchemas } from '@/lib/sql-reader/stored-schemas';
import { readDefinitions } from '@/lib/store/definitions';
import type { FileReader } from '@/lib/store/duckdb/file-reader';
import { pack } from '@/lib/store/packed';
import type { Store } from '@/lib/store/store';
import type { ExportFile } from './import-export';
import { metastoreFinder } from './import-tables';

const exportedColumn = z.object({
  dataset: z.string(),
  metastore: z.string().nullable(),
  listed_at: z.number().nullable(),
  column_name: z.string(),
  data_type: z.string().nullable(),
});
type ExportedColumn = z.infer<typeof exportedColumn>;

export interface KnownSchemas {
  /** By `nodeKey`, as `readSql` takes them. */
  schemas: Record<string, SchemaColumn[]>;
  /** Those that a catalog lists. The others were reported by events or by code. */
  listed: Set<string>;
}

/** Of several snapshots the last by that time counts, and the first stands for earlier times. */
function snapshotAt(rows: ExportedColumn[], at: Instant): SchemaColumn[] {
  const timeOf = ({ listed_at }: ExportedColumn): Instant => listed_at ?? at;
  const times = [...new Set(rows.map(timeOf))].sort((a, b) => a - b);
  const time = times.findLast((each) => each <= at) ?? times[0];
  const columns = rows
    .filter((row) => timeOf(row) === time)
    .map(({ column_name, data_type }) => ({ name: column_name, type: data_type ?? undefined }));
  return [...new Map(columns.map((column) => [column.name, column])).values()];
}

function onlyMetastore(files: ExportFile[]): string | null {
  const named = [...new Set(files.flatMap(({ metastores }) => metastores))].sort();
  if (named.length <= 1) return named.at(0) ?? null;
  throw new Problem(
    'bad_input',
    `The export names several metastores (${named.join(', ')}), and the SQL beside it could be about any. ` +
      'Set HEADWATER_METASTORE to the one that it is about, or import the export first.',
  );
}

/** The schemas that code is read against: those of an export in the same import, or else the store's. */
export class ImportSchemas {
  constructor(
    private readonly store: Store,
    private readonly reader: FileReader,
    private readonly exported: ExportFile[],
    private readonly at: Instant,
  ) {}

  /** Code names the tables of the home metastore. */
  private async exportedColumns(keys: string[], knownHome: string | null): Promise<ExportedColumn[]> {
    const filled = this.exported.filter(({ rows }) => rows > 0);
    const listings = filled.filter(({ table }) => table === 'columns');
    if (listings.length === 0 || keys.length === 0) return [];
    const home = knownHome ?? onlyMetastore(filled);
    const metastoreOf = metastoreFinder(filled, home);
    const files = listings.filter((file) => (metastoreOf(file) ?? home) === home);
    if (files.length === 0) return [];
    const names = pack(keys.map((key) => [key]));
    const rows = await this.reader.select(files, 'sync/import/exported-columns', { names }, exportedColumn);
    return rows.filter((row) => (row.metastore ?? home) === home);
  }

  async definitionsOf(node: string, at: Instant): ReturnType<typeof readDefinitions> {
    return readDefinitions(this.store.engine, (await this.store.head()).version, node, at);
  }

  async of(datasets: Iterable<string>): Promise<KnownSchemas> {
    const keys = [...new Set(Array.from(datasets, nodeKey))];
    const { store, at } = this;
    const head = await store.head();
    const stored = await StoredSchemas.read(store.engine, head.version, keys);
    const schemas = stored.of(keys, at);
    const listed = new Set(keys.filter((key) => stored.isListed(key)));
    const exported = await this.exportedColumns(keys, store.homeOf(head));
    for (const [key, rows] of groupBy(exported, ({ dataset }) => dataset)) {
      schemas[key] = snapshotAt(rows, at);
      listed.add(key);
    }
    return { schemas, listed };
  }
}
