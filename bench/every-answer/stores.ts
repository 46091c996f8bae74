import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { writeSampleLakehouse } from '@/lib/demo/sample-lakehouse';
import { samplePolicies } from '@/lib/demo/sample-policies';
import { formatName } from '@/lib/model/names';
import { HOUR, type Instant } from '@/lib/model/time';
import { age } from '../ageing';
import type { Bench } from '../bench';
import { headwater, type Settings } from '../command';
import { literal, withDuckDb } from '../duckdb';
import { DAY_ZERO, type Lakehouse, type Root } from '../generate/lakehouse';
import { outsideReads } from '../outside-reads';
import { withServer, type Server } from '../server';
import { inTurn } from '../timing';
import { subjectsAround, type Subjects } from './subjects';

const DEMO_COLUMN = 'billing.gold.mrr_by_customer.mrr_usd';
/** Of the aged store's writes. All of them would take minutes to add. */
const AGED_SHARE = 0.1;
const CANDIDATES = 41;

export interface Prepared {
  data: string;
  subjects: Subjects;
}

/** Saves the demo's policies in a folder, and gives the setting that names them. */
export async function withPolicies(folder: string): Promise<Settings> {
  const file = path.join(folder, 'policies.yaml');
  await writeFile(file, samplePolicies(Date.now()));
  return { HEADWATER_POLICIES: file };
}

export async function preparedDemo(folder: string): Promise<Prepared> {
  const [files, data] = [path.join(folder, 'sample'), path.join(folder, 'demo')];
  await mkdir(files);
  await writeSampleLakehouse(files, Date.now());
  await headwater(['import', files, '--data', data]);
  return { data, subjects: await withServer(data, 'ready', (server) => subjectsAround(server, DEMO_COLUMN)) };
}

/** Copies the two hours of batches, as if they had begun at `start`. */
async function writeBatchesFrom(start: number, { overlap }: Lakehouse, folder: string): Promise<void> {
  const later = (time: string): string => `${time} + to_milliseconds(${start - DAY_ZERO})`;
  const moved = (...times: string[]): string => times.map((time) => `${later(time)} AS ${time}`).join();
  const ofLineage = `${moved('event_time')}, make_timestamp(epoch_us(${later('event_time')}))::DATE AS event_date`;
  await withDuckDb(':memory:', async (db) => {
    for (const file of await readdir(overlap)) {
      const times = file.includes('lineage') ? ofLineage : moved('start_time', 'end_time', 'update_time');
      const [from, to] = [overlap, folder].map((parent) => literal(path.join(parent, file)));
      await db.run(`COPY (SELECT * REPLACE (${times}) FROM ${from}) TO ${to}`);
    }
  });
}

/** Of some columns, the one whose shorter side is longest, so that no question about it is trivial. */
async function middleColumn(server: Server, roots: Root[]): Promise<string> {
  const candidates = await inTurn(roots, async (root) => {
    const sides = await inTurn(['up', 'down'] as const, (direction) => server.trace({ ...root, direction }));
    const reach = Math.min(...sides.map(({ value }) => value.total.columns));
    return { name: formatName(root.dataset, root.column), reach };
  });
  return candidates.sort((a, b) => b.reach - a.reach)[0].name;
}

/** A copy of the store with tags and outside readers, and with runs, checks, writes and reads up to the present. */
export async function preparedLakehouse(
  folder: string,
  { lakehouse, recipe, store }: Bench,
  addHistory = (data: string, until: Instant): Promise<unknown> =>
    age(data, recipe.scale * AGED_SHARE, until),
): Promise<Prepared> {
  const [files, data] = [path.join(folder, 'recent'), path.join(folder, 'lakehouse')];
  await cp((await store()).value, data, { recursive: true });
  const start = Date.now() - 2 * HOUR;
  await addHistory(data, start);
  await mkdir(files);
  await writeBatchesFrom(start, lakehouse, files);
  const reads = await outsideReads(lakehouse);
  await writeFile(path.join(files, 'reports.csv'), stringify(reads, { header: true }));
  await headwater(['import', files, lakehouse.tags, '--data', data]);
  // The short name of a table that a report reads is ambiguous.
  const roots = lakehouse.roots
    .slice(0, CANDIDATES)
    .filter(({ dataset }) => !reads.some(({ source_dataset }) => source_dataset.endsWith(dataset)));
  const subjects = await withServer(data, 'ready', async (server) =>
    subjectsAround(server, await middleColumn(server, roots)),
  );
  return { data, subjects };
}
