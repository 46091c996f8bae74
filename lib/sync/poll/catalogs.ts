/** Which catalogs a source lists, whose they are, and which of them it lists in full. */
import { foldCase } from '@/lib/model/names';
import { statement, statements } from '@/lib/store/statements';
import { browseGrant } from './grants';
import type { Catalogs } from './listed';
import type { Pass } from './pass';
import type { Source } from './source';
import type { TableName } from './source-tables';

/** Databricks' own, on which no admin can grant BROWSE. */
export const UNGRANTABLE = ['system', 'samples', 'hive_metastore', '__databricks_internal'];
export const MAX_CATALOGS_NAMED = 10;

type Survey = Pick<Pass, 'source' | 'settings' | 'noteGap' | 'noteRead'>;

async function browseAdvice(pass: Survey, partial: string[]): Promise<string> {
  const identity = await pass.source.identity();
  const named = partial.slice(0, MAX_CATALOGS_NAMED);
  const others = partial.length > named.length ? ` and ${partial.length - named.length} more` : '';
  const grants = named.map((name) => browseGrant(name, identity));
  return (
    `The sync may not see every table of ${named.join(', ')}${others}, so a table dropped there is not marked gone. ` +
    `An admin can allow it with: ${grants.join(' ')}`
  );
}

/** The source's metastore: null for the home one where it is not stated, and undefined if it is unknown. */
export async function findMetastore(
  source: Source,
  readable: Map<TableName, string>,
  isHome: boolean,
): Promise<string | null | undefined> {
  const metastores = readable.get('metastores');
  const ids = metastores
    ? await source.names(statement('sync/source/metastore', { source: metastores }))
    : [];
  if (ids.length === 0) return isHome ? null : undefined;
  return ids.length === 1 ? ids[0] : undefined;
}

export function noteUnknownMetastore(pass: Survey, table: TableName): void {
  const { source } = pass;
  const fix = `${source.nameOf('metastores')} must hold one row, with its metastore_id`;
  pass.noteGap(table, `${source.nameOf(table)} is not read, since its metastore is unknown: ${fix}.`);
}

/** Undefined, and a gap, where the listing can be put to no use. */
export async function findCatalogs(
  pass: Survey,
  readable: Map<TableName, string>,
  isHome: boolean,
): Promise<Catalogs | undefined> {
  const { source, settings } = pass;
  const [tables, catalogs, privileges] = (['tables', 'catalogs', 'catalog_privileges'] as const).map(
    (table) => readable.get(table),
  );
  if (!tables) return undefined;

  const metastore = await findMetastore(source, readable, isHome);
  if (metastore === undefined) {
    noteUnknownMetastore(pass, 'tables');
    return undefined;
  }

  const from = catalogs
    ? { source: catalogs, catalog: 'catalog_name' }
    : { source: tables, catalog: 'table_catalog' };
  const names = (await source.names(statement('sync/source/catalogs', from))).filter((name) => {
    const key = foldCase(name);
    return (
      !settings.excluded.includes(key) && (settings.included.length === 0 || settings.included.includes(key))
    );
  });
  if (names.every((name) => UNGRANTABLE.includes(name))) {
    const fix = `GRANT BROWSE ON CATALOG <name> TO ${await source.identity()};`;
    pass.noteGap(
      'tables',
      `${source.nameOf('tables')} shows the sync none of your catalogs. An admin can add one with: ${fix}`,
    );
    return undefined;
  }

  const held = await Promise.all(
    [catalogs, privileges].map((view, at) =>
      view ? source.names(statements('sync/source/holders', { source: view })[at]) : [],
    ),
  );
  const complete = new Set(held.flat());
  const partial = names.filter((name) => !complete.has(name) && !UNGRANTABLE.includes(name));
  if (partial.length > 0) pass.noteGap('catalogs', await browseAdvice(pass, partial));
  else pass.noteRead(['catalogs'], null);
  return {
    metastore,
    names,
    complete: names.filter((name) => complete.has(name)),
    partial,
  };
}
