/** The source that CONTRIBUTING.md shows. */
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { copyJobs } from '@/docs/examples/copy-jobs/source';
import { SOURCES } from '@/lib/sources/sources';
import { fuzzFiles } from '@/test/support/fuzz-files';
import { importDesk } from '@/test/support/import-desk';
import { blocksOf } from './markdown';

const example = (name: string) => readFileSync(`docs/examples/copy-jobs/${name}`, 'utf8');
const JOBS = example('jobs.jsonl');

// A real source has a line in that list.
beforeAll(() => void SOURCES.push(copyJobs));
afterAll(() => void SOURCES.pop());

test('the guide shows the files that are compiled and run', () => {
  const shown = blocksOf('CONTRIBUTING.md').filter(({ language }) => language !== 'sh');
  expect(shown.map(({ text }) => `${text}\n`)).toEqual([JOBS, example('source.ts')]);
});

test('a job gives edges, its next version ends them, and a faulty file changes nothing', async () => {
  const desk = await importDesk();
  const rates = 'table shop.raw.rates -> shop.clean.rates';
  desk.save({ 'jobs.jsonl': JOBS, 'README.md': JOBS });
  const { formats, unread } = await desk.import();
  expect(formats).toEqual({ 'jobs.jsonl': 'copy_jobs' });
  expect(unread).toMatchObject([{ message: 'Line 2: rates lists no columns.' }]);
  expect(await desk.edges()).toEqual(['direct shop.raw.orders.amt -> shop.clean.orders.amount', rates]);

  desk.save({ 'jobs.jsonl': JOBS.replace('"amt"', '"net"') });
  await desk.import();
  const changed = ['direct shop.raw.orders.net -> shop.clean.orders.amount', rates];
  expect(await desk.edges()).toEqual(changed);

  desk.save({ 'jobs.jsonl': JOBS.replace('shop.raw.rates', 'rates') });
  await expect(desk.import()).rejects.toThrow(/jobs\.jsonl: line 2 .* must be catalog\.schema\.table/);
  expect(await desk.edges()).toEqual(changed);
});

test('a damaged file is read or refused', () => fuzzFiles(copyJobs, { 'jobs.jsonl': JOBS }));
