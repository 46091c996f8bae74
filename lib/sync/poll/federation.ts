/** Joins the stored tables of foreign catalogs to their outside names. It costs two lists, however many there are. */
import { z } from 'zod';
import { noFacts } from '@/lib/model/facts';
import { foldCase } from '@/lib/model/names';
import { federationOf, foreignAliases, type Federation } from '@/lib/sources/external-lineage/federation';
import { queryAll } from '@/lib/store/query';
import { FEDERATION_API } from '@/lib/store/source-status';
import { statement } from '@/lib/store/statements';
import type { Store } from '@/lib/store/store';
import { CatalogApi, FEDERATION_REMEDY } from './catalog-api';
import type { HourlySource, Visit } from './hourly';
import { isWanted } from './left-out';
import type { SyncSettings } from './settings';

const tableRow = z.object({ name: z.string() });

export async function readFederation(api: CatalogApi, settings: SyncSettings): Promise<Federation> {
  const catalogs = (await api.foreignCatalogs()).filter(({ name }) =>
    isWanted(settings, `${name}.any.table`),
  );
  return federationOf(catalogs, catalogs.length > 0 ? await api.connections() : []);
}

export async function unjoinedTables(store: Store, catalog: string, outside: string): Promise<string[]> {
  const parameters = {
    prefix: `${catalog}.`,
    outside: foldCase(outside),
    version: (await store.head()).version,
  };
  const rows = await queryAll(store.engine, statement('sync/source/unjoined-tables'), parameters, tableRow);
  return rows.map(({ name }) => name);
}

async function read(visit: Visit): Promise<void> {
  const { store, settings, options, faults } = visit;
  const federation = await readFederation(new CatalogApi(visit.get, options.signal), settings);
  for (const name of federation.unknown) faults.push(`${name}: its connection or database is not shown.`);
  const tables: string[][] = [];
  for (const [catalog, outside] of federation.prefixes)
    tables.push(await unjoinedTables(store, catalog, outside));
  const aliases = foreignAliases(federation, tables.flat(), Date.now());
  if (aliases.length > 0) await visit.fold(() => ({ ...noFacts(), aliases }));
}

export const FEDERATION: HourlySource = {
  name: FEDERATION_API,
  isOn: ({ federation }) => federation,
  cost: 'the outside names of foreign tables are',
  remedy: FEDERATION_REMEDY,
  inPart: `The tables of some foreign catalogs are not joined to their outside names. ${FEDERATION_REMEDY}`,
  read,
};
