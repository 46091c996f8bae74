/** Whether a sync can read a source, and how much it would see there. */
import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { foldCase } from '@/lib/model/names';
import { DAY, formatDate, MINUTE } from '@/lib/model/time';
import { formatCount } from '@/lib/model/wording';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { countRows, LINEAGE_TABLES } from '@/lib/sync/poll/activity';
import { findCatalogs } from '@/lib/sync/poll/catalogs';
import { browseGrant, grantAdvice, readGrants } from '@/lib/sync/poll/grants';
import type { SyncSettings } from '@/lib/sync/poll/settings';
import { Source } from '@/lib/sync/poll/source';
import {
  columnsRead,
  costOf,
  SOURCE_TABLES,
  TABLE_NAMES,
  type TableName,
} from '@/lib/sync/poll/source-tables';
import { check, type Finding, ok, type Outcome, skipped } from './finding';
import { checkDefinitions, checkTexts } from './text-checks';

const LAG_WINDOW_DAYS = 3;

const PERSONAL = [
  {
    table: 'column_masks',
    name: 'column masks',
    caveat: 'Databricks lists none from policies, or on tables that this identity may only browse.',
  },
  { table: 'results', name: 'classification results', caveat: 'Their samples are never read.' },
] as const;

type Readable = Map<TableName, string>;

async function checkTable(source: Source, table: TableName, readable: Readable): Promise<Outcome> {
  const state = SOURCE_TABLES[table].required ? 'failed' : 'warning';
  const types = await source.describe(table);
  const query = await source.queryOf(table, types);
  if (!(query instanceof Problem)) {
    readable.set(table, query);
    const lacking = columnsRead(table, types).filter((name) => !types?.has(name));
    const place = source.placeOf(table);
    const found = place === source.place ? 'Readable' : `Readable in ${place.schema}`;
    return ok(lacking.length > 0 ? `${found}, without ${lacking.join(', ')}.` : `${found}.`);
  }
  if (types) {
    const fix =
      table === 'event_log' ? 'Check HEADWATER_EVENT_LOGS.' : 'Make the view again: see doctor --views.';
    return { state, detail: query.message, fix };
  }
  const detail = `Not granted or not there, so ${costOf(table)}.`;
  const identity = await source.identity();
  // Its grant fails in an account that lacks the table, so it stays out of the block that an admin is to run.
  if (SOURCE_TABLES[table].extra) return skipped(`${detail} ${grantAdvice(source.place, table, identity)}`);
  return { state, detail, grants: readGrants(source.place, table, identity) };
}

async function checkLag({ engine }: Source, query: string | undefined): Promise<Outcome> {
  if (!query) return skipped('The table cannot be read.');
  const [{ newest }] = await queryAll(
    engine,
    statement('doctor/newest-event', { source: query }),
    { first_day: formatDate(Date.now() - LAG_WINDOW_DAYS * DAY) },
    z.object({ newest: z.number().nullable() }),
  );
  const fix = 'If tables were written since, check that this source is of their metastore and region.';
  if (newest === null) return { state: 'warning', detail: `No row in ${LAG_WINDOW_DAYS} days.`, fix };
  const lag = Math.max(Date.now() - newest, 0);
  const detail = `The newest row is ${formatCount(Math.round(lag / MINUTE))} minutes old.`;
  return lag > DAY ? { state: 'warning', detail, fix } : ok(detail);
}

async function checkCatalogs(source: Source, settings: SyncSettings, readable: Readable): Promise<Outcome> {
  let gap: string | undefined;
  const survey = {
    source,
    settings,
    noteGap: (_: TableName, message: string) => void (gap = message),
    noteRead: () => undefined,
  };
  const catalogs = await findCatalogs(survey, readable, source.place === settings.sources[0]);
  if (!catalogs && !gap) return skipped('The tables cannot be listed.');
  const { names = [], complete = [], partial = [] } = catalogs ?? {};
  // With several sources, a catalog that is missing here may be another metastore's.
  const unseen =
    settings.sources.length > 1
      ? []
      : settings.included.filter((name) => !names.map(foldCase).includes(name));
  const wanted = [...partial, ...unseen];
  const seen = `${formatCount(names.length)} seen, ${formatCount(complete.length)} of them in full.`;
  if (wanted.length === 0) return gap ? { state: 'warning', detail: gap } : ok(seen);
  const identity = await source.identity();
  return {
    state: 'warning',
    detail: `${seen} Without BROWSE on ${formatCount(wanted.length)}, their tables may be missing, or not marked gone.`,
    grants: wanted.map((name) => browseGrant(name, identity)),
  };
}

async function checkTags({ engine }: Source, readable: Readable): Promise<Outcome> {
  const [ofTables, ofColumns] = [readable.get('table_tags'), readable.get('column_tags')];
  if (!ofTables || !ofColumns) return skipped('The tags cannot be read.');
  const [tables, columns] = await Promise.all([ofTables, ofColumns].map((query) => countRows(engine, query)));
  return ok(`${formatCount(tables)} on tables, ${formatCount(columns)} on columns.`);
}

async function checkCount({ engine }: Source, query: string | undefined, caveat: string): Promise<Outcome> {
  if (!query) return skipped('The table cannot be read.');
  return ok(`${formatCount(await countRows(engine, query))} seen. ${caveat}`);
}

export async function checkSource(source: Source, settings: SyncSettings): Promise<Finding[]> {
  const readable: Readable = new Map();
  const probe = (of: Source, table: TableName): Promise<Finding> =>
    check(
      of.nameOf(table),
      () => checkTable(of, table, readable),
      SOURCE_TABLES[table].bestEffort && { state: 'skipped' },
    );
  const logs = source.place === settings.sources[0] ? settings.eventLogs : [];
  const tables = await Promise.all([
    ...TABLE_NAMES.map((table) => probe(source, table)),
    ...logs.map((place) => probe(new Source(source.engine, place), 'event_log')),
  ]);
  const contents = await Promise.all([
    ...LINEAGE_TABLES.map((table) =>
      check(`${source.name}: lag of ${table}`, () => checkLag(source, readable.get(table))),
    ),
    check(`${source.name}: catalogs`, () => checkCatalogs(source, settings, readable)),
    check(`${source.name}: tags`, () => checkTags(source, readable)),
    ...PERSONAL.map(({ table, name, caveat }) =>
      check(`${source.name}: ${name}`, () => checkCount(source, readable.get(table), caveat), {
        state: 'skipped',
      }),
    ),
    check(`${source.name}: statement text`, () => checkTexts(source), { state: 'skipped' }),
    check(`${source.name}: view definitions`, () => checkDefinitions(source, readable.get('views')), {
      state: 'skipped',
    }),
  ]);
  return [...tables, ...contents];
}
