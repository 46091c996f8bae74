/** Tables, columns, views, tags, masks, classes, and the names of jobs and workspaces: what is read as it stands now. */
import { formatTime, HOUR } from '@/lib/model/time';
import { type Arrival, noteArrivals } from '@/lib/store/lag';
import { statement } from '@/lib/store/statements';
import { countRows } from './activity';
import { findCatalogs } from './catalogs';
import { type Changes, changesNameOf, findChanges } from './changed-tables';
import { leftOutPattern } from './left-out';
import type { Catalogs, Listed, TableLook } from './listed';
import { type Pass, type Reading, readingText } from './pass';
import { isTooMuchData } from './source';
import { SOURCE_TABLES, type TableName } from './source-tables';

export const LIST_EVERY = HOUR;
/** Each is a parameter, and a statement may have 256. */
export const MAX_CATALOGS_AT_ONCE = 200;
/** Their names are one parameter. With more, their catalogs are listed whole. */
const MAX_CHANGED_TABLES = 2_000;

interface Scope extends Catalogs {
  /** Only these tables, and all of these catalogs. */
  only?: { changed: string[]; whole: string[] };
  /** The changes that the listing brings. */
  arrivals?: Arrival[];
}

export const VIEWS = [
  { table: 'tables', catalog: 'table_catalog', schema: 'table_schema' },
  { table: 'columns', catalog: 'table_catalog', schema: 'table_schema' },
  { table: 'views', catalog: 'table_catalog', schema: 'table_schema' },
  { table: 'table_tags', catalog: 'catalog_name', schema: 'schema_name' },
  { table: 'column_tags', catalog: 'catalog_name', schema: 'schema_name' },
  { table: 'column_masks', catalog: 'catalog_name', schema: 'schema_name' },
  { table: 'results', catalog: 'catalog_name', schema: 'schema_name' },
] as const;
const VIEW_TABLES = VIEWS.map((view) => view.table);

export const NAMES = [
  { table: 'jobs', stage: 'jobs', id: 'job_id' },
  { table: 'pipelines', stage: 'pipelines', id: 'pipeline_id' },
  { table: 'workspaces_latest', stage: 'workspaces', id: undefined },
] as const;
const NAME_TABLES = NAMES.map((named) => named.table);

function isDue(pass: Pass): boolean {
  const last = pass.statusOf('tables');
  const failed = [...VIEW_TABLES, ...NAME_TABLES].some(
    (table) => !SOURCE_TABLES[table].bestEffort && pass.statusOf(table)?.state === 'failing',
  );
  return pass.options.relist || failed || !last || Date.now() - last.checked_at >= LIST_EVERY;
}

function nameReadings(readable: Map<TableName, string>): Reading[] {
  return NAMES.flatMap(({ table, stage, id }) => {
    const source = readable.get(table);
    if (!source) return [];
    return {
      stage,
      queries: [id ? statement('sync/source/newest', { source, id }).text : source],
      parameters: {},
    };
  });
}

function viewReadings(
  pass: Pass,
  readable: Map<TableName, string>,
  { metastore, names, complete, only }: Scope,
): Reading[] {
  const parameters = {
    ...pass.filters,
    ...Object.fromEntries(names.map((name, at) => [`catalog_${at}`, name])),
    metastore,
    left_out: leftOutPattern(pass.settings),
    complete: complete.join('/'),
    ...(only && { changed: only.changed.join('/'), whole: only.whole.join('/') }),
    // Taken before the reading, so that a table made meanwhile is never thought gone.
    listed_at: formatTime(Date.now()),
  };
  const catalogs = names.map((_, at) => `:catalog_${at}`).join(', ');
  return VIEWS.flatMap(({ table, ...columns }) => {
    const whole = readable.get(table);
    if (!whole) return [];
    // A listing ends the definitions that it lacks, so a catalog's views are always read together.
    const narrowing = table === 'views' ? 'views' : only && 'only-changed';
    const source = narrowing
      ? statement(`sync/source/${narrowing}`, { source: whole, ...columns }).text
      : whole;
    const { text } = statement('sync/source/listing', { source, catalogs, ...columns });
    return { stage: table === 'results' ? 'data_classification' : table, queries: [text], parameters };
  });
}

/** After a failed batch: takes the tables that a listing can do without, and that fail alone, out of `readable`. */
async function dropFailing(pass: Pass, readable: Map<TableName, string>, catalogs: Scope): Promise<boolean> {
  const { size } = readable;
  for (const [table, query] of readable) {
    if (!SOURCE_TABLES[table].bestEffort) continue;
    const [reading] = viewReadings(pass, new Map([[table, query]]), catalogs);
    await countRows(pass.source.engine, readingText(reading), reading.parameters).catch((error: unknown) => {
      pass.doWithout(table, error);
      readable.delete(table);
    });
  }
  return readable.size < size;
}

/** In as few batches as Unity Catalog allows, the first of which also takes `others`. A catalog is never split. */
async function listCatalogs(
  pass: Pass,
  readable: Map<TableName, string>,
  catalogs: Scope,
  others: Reading[],
): Promise<void> {
  let size = MAX_CATALOGS_AT_ONCE;
  for (let done = 0; done < catalogs.names.length;) {
    const names = catalogs.names.slice(done, done + size);
    pass.options.progress?.(
      `Listing catalogs ${done + 1} to ${done + names.length} of ${catalogs.names.length}`,
    );
    try {
      await pass.fold(
        [...viewReadings(pass, readable, { ...catalogs, names }), ...(done === 0 ? others : [])],
        done + names.length < catalogs.names.length
          ? undefined
          : (transaction) => noteArrivals(transaction, 'listings', catalogs.arrivals ?? []),
      );
      done += names.length;
    } catch (error) {
      if (isTooMuchData(error) && names.length > 1) size = Math.ceil(names.length / 2);
      else if (!(await dropFailing(pass, readable, { ...catalogs, names }))) throw error;
    }
  }
}

/** A drop has no time, so all of its delay counts as Headwater's. */
function arrivalsOf({ changed, shrunk }: Changes, last: TableLook | undefined): Arrival[] {
  const lackedAt = last?.at;
  const times = [...changed.map((table) => table.altered_at ?? table.created_at), ...shrunk.map(() => null)];
  return times.map((time) => ({ happenedAt: time ?? lackedAt ?? 0, lackedAt }));
}

function remember(pass: Pass, listed: Listed): void {
  pass.memory.listings.set(pass.source.name, listed);
  if (listed.look) pass.noteSource(changesNameOf(pass.source), 'ok', null, listed.look.at);
}

async function listAll(pass: Pass, isHome: boolean, last: TableLook | undefined): Promise<void> {
  const startedAt = Date.now();
  const readable = await pass.probe([
    ...VIEW_TABLES,
    ...NAME_TABLES,
    'catalogs',
    'catalog_privileges',
    'metastores',
  ]);
  const catalogs = await findCatalogs(pass, readable, isHome);
  const names = nameReadings(readable);
  const tables = catalogs && pass.options.memory && readable.get('tables');
  // Before the listing, so that what changes meanwhile is found by the next look.
  const changes = tables ? await findChanges(pass, tables, last) : undefined;
  if (catalogs)
    await listCatalogs(
      pass,
      readable,
      { ...catalogs, arrivals: changes && arrivalsOf(changes, last) },
      names,
    );
  else if (names.length > 0) await pass.fold(names);
  const read = [...NAME_TABLES, ...(catalogs ? VIEW_TABLES : [])].filter((table) => readable.has(table));
  pass.noteRead(read, startedAt);
  remember(pass, { readable, catalogs, look: changes?.look });
}

/** Only a complete listing shows a table to be gone, so a catalog that has lost one is listed whole. */
function scopeOf(catalogs: Catalogs, changes: Changes): Scope {
  const changed = changes.changed.filter(({ table_catalog }) => catalogs.names.includes(table_catalog));
  const touched = new Set(changed.map(({ table_catalog }) => table_catalog));
  const shrunk = changes.shrunk.filter((name) => catalogs.complete.includes(name));
  const names = catalogs.names.filter((name) => touched.has(name) || shrunk.includes(name));
  if (changed.length > MAX_CHANGED_TABLES) return { ...catalogs, names, complete: shrunk };
  return {
    ...catalogs,
    names,
    complete: shrunk,
    only: { changed: changed.map(({ name }) => name), whole: shrunk },
  };
}

async function listChanges(pass: Pass, isHome: boolean, listed: Listed): Promise<void> {
  const { readable, catalogs, look: last } = listed;
  const tables = readable.get('tables');
  const changes = catalogs && tables && (await findChanges(pass, tables, last));
  if (!changes) return;
  // Whether a new catalog is listed in full is not known yet.
  const hasNewCatalog = [...changes.look.catalogs.keys()].some((name) => !last?.catalogs.has(name));
  if (hasNewCatalog) return listAll(pass, isHome, last);
  // Tables also vanish with a grant, and the listing then proves nothing.
  const current = changes.shrunk.length > 0 ? await findCatalogs(pass, readable, isHome) : catalogs;
  if (current)
    await listCatalogs(
      pass,
      readable,
      { ...scopeOf(current, changes), arrivals: arrivalsOf(changes, last) },
      [],
    );
  remember(pass, { readable, catalogs: current, look: changes.look });
}

/** Everything once an hour, and between, what has changed. A process that has no look to compare with lists all. */
export async function readListing(pass: Pass, isHome: boolean): Promise<void> {
  const listed = pass.memory.listings.get(pass.source.name);
  const isLeftToJob = pass.options.besideJob && listed?.catalogs;
  if ((isDue(pass) && !isLeftToJob) || (pass.options.memory && !listed))
    await listAll(pass, isHome, listed?.look);
  else if (listed) await listChanges(pass, isHome, listed);
}
