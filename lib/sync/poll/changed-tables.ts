/** Finds the tables that were made, altered or dropped between two looks at `information_schema.tables`. */
import { z } from 'zod';
import { messageOf } from '@/lib/model/errors';
import { groupBy } from '@/lib/model/multimap';
import { queryAll } from '@/lib/store/query';
import { CHANGED_TABLES } from '@/lib/store/source-status';
import { statement } from '@/lib/store/statements';
import { type Stamp, stampRow, type TableLook } from './listed';
import type { Pass } from './pass';
import type { Source } from './source';

const digestRow = z.object({ table_catalog: z.string(), digest: z.string() });

export interface Changes {
  look: TableLook;
  changed: Stamp[];
  /** The catalogs that have lost a name, and still have tables. */
  shrunk: string[];
}

export const changesNameOf = (source: Source): string => `${CHANGED_TABLES} in ${source.name}`;

/** Times are only compared for equality, so no clock has to agree with Unity Catalog's. */
async function compare(pass: Pass, source: string, last: TableLook | undefined): Promise<Changes> {
  const { engine } = pass.source;
  const look: TableLook = { at: Date.now(), catalogs: new Map() };
  const digests = await queryAll(
    engine,
    statement('sync/source/table-digests', { source }),
    pass.filters,
    digestRow,
  );
  const differing = digests.filter((row) => last?.catalogs.get(row.table_catalog)?.digest !== row.digest);
  const parameters = { ...pass.filters, catalogs: differing.map((row) => row.table_catalog).join('/') };
  const stamps =
    differing.length > 0
      ? await queryAll(engine, statement('sync/source/table-stamps', { source }), parameters, stampRow)
      : [];

  const byCatalog = groupBy(stamps, (row) => row.table_catalog);
  const shrunk: string[] = [];
  for (const { table_catalog: catalog, digest } of digests) {
    const before = last?.catalogs.get(catalog)?.tables ?? new Map<string, Stamp>();
    const rows = byCatalog.get(catalog);
    const tables = rows ? new Map(rows.map((row) => [row.name, row])) : before;
    look.catalogs.set(catalog, { digest, tables });
    if (rows && [...before.keys()].some((name) => !tables.has(name))) shrunk.push(catalog);
  }
  const changed = stamps.filter(({ table_catalog, name, created_at, altered_at }) => {
    const before = last?.catalogs.get(table_catalog)?.tables.get(name);
    return before?.created_at !== created_at || before.altered_at !== altered_at;
  });
  return { look, changed, shrunk };
}

/** `tables` is the source's query of that view. A failure is only a status, since the hourly listing goes on. */
export function findChanges(
  pass: Pass,
  tables: string,
  last: TableLook | undefined,
): Promise<Changes | undefined> {
  return compare(pass, tables, last).catch((error: unknown) => {
    pass.options.signal?.throwIfAborted();
    const name = changesNameOf(pass.source);
    pass.noteSource(name, 'failing', `${name} failed, so schemas are up to an hour old: ${messageOf(error)}`);
    return undefined;
  });
}
