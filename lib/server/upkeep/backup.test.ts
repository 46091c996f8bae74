import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { extract } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { storeFile } from '@/lib/server/setup/data-folder';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { Store } from '@/lib/store/store';
import { STORE_TABLES } from '@/lib/sync/retention/rules';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { rowCounts } from '@/test/support/row-counts';
import { backUp, restore } from './backup';

const sql = (text: string) => ({ name: 'backup', text });

function scratch() {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-backup-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [data, file, target] = ['data', 'backup', 'target'].map((name) => path.join(folder, name));
  mkdirSync(data);
  return { folder, data, file, target };
}

async function opened(folder: string) {
  const engine = await openDuckDb(storeFile(folder));
  onTestFinished(() => engine.close());
  return engine;
}

test('a backup that is taken among batches has every table, as of one moment', async () => {
  const { data, file, target } = scratch();
  const store = await Store.open(await opened(data));
  const tables = STORE_TABLES.filter((table) => table !== 'schema_version' && table !== 'batch');
  const before = await rowCounts(store.engine);
  const addToEach = () =>
    store.write(async (transaction) => {
      for (const table of tables) await transaction.run(sql(`INSERT INTO ${table} DEFAULT VALUES`));
    });
  await addToEach();
  let isDone = false;
  const backing = backUp(store.engine, data, file, false).finally(() => (isDone = true));
  while (!isDone) await addToEach();
  await backing;

  const { version } = await restore(file, target, false);
  const counts = await rowCounts(await opened(target));
  // The restore enters itself in the audit log.
  counts.audit_log--;
  expect(version).toBeGreaterThan(0);
  for (const table of tables) expect(counts[table] - before[table], table).toBe(version);
});

test('a backup of an older format is migrated, and takes the place of a damaged store and its log', async () => {
  const { folder, data, file, target } = scratch();
  await extract({ file: 'test/stores/format-1.tgz', cwd: folder });
  const engine = await opened(data);
  await backUp(engine, data, file, false);
  mkdirSync(target);
  for (const end of ['', '.wal']) writeFileSync(storeFile(target) + end, 'rubbish');

  await restore(file, target, true);
  expect(readdirSync(target)).toEqual(['headwater.duckdb']);
  const restored = await opened(target);
  expect(await rowCounts(restored)).toMatchObject({ decision: 0, pruning: 0 });
  const [edges, own] = await Promise.all(
    [restored, engine].map(async (each) => allEdges(await openHeadwater(each, false))),
  );
  expect(edges).not.toEqual([]);
  expect(edges).toEqual(own);
});

test('a newer or shortened backup is refused, and no backup is written over a file or the store', async () => {
  const { folder, data, file, target } = scratch();
  const { engine } = await Store.open(await opened(data));
  await engine.run(sql('INSERT INTO schema_version VALUES (999)'));
  await backUp(engine, data, file, false);
  const bytes = readFileSync(file);

  await expect(restore(file, target, false)).rejects.toThrow('written by a newer Headwater');
  expect(existsSync(storeFile(target))).toBe(false);
  await expect(backUp(engine, data, file, false)).rejects.toThrow('Add --replace');
  await expect(backUp(engine, data, storeFile(data), true)).rejects.toThrow('the store itself');
  await expect(backUp(engine, data, data, true)).rejects.toThrow('is not a file');
  await expect(backUp(engine, data, path.join(folder, 'no', 'file'), true)).rejects.toThrow(
    'cannot be written',
  );
  expect(readFileSync(file).equals(bytes)).toBe(true);
  writeFileSync(file, bytes.subarray(0, -1));
  await expect(restore(file, target, false)).rejects.toThrow('cut short');
  await expect(restore(storeFile(data), target, false)).rejects.toThrow('not written by');
  expect(readdirSync(folder, { recursive: true }).filter((name) => name.includes('draft'))).toEqual([]);
});
