import { expect, test } from 'vitest';
import { DAY } from '@/lib/model/time';
import { readSettings } from '@/lib/server/setup/settings';
import { lastWork } from '@/lib/store/work-log';
import { fold } from '@/lib/sync/fold';
import { syncedService } from '@/test/support/synced-service';
import { batchOf, ran, type SystemRow, write } from '@/test/support/system-rows';

test("beside the job, the app reads only the texts of the job's statements, and gives no heartbeat", async () => {
  const { service, system, edges, beforeQuery } = await syncedService();
  const pass = () => service.sync({ relist: false, workspace: undefined, besideJob: true });
  const takenByJob = async (rows: SystemRow[]) => {
    await system.add(rows);
    const textless = rows.map(({ table, row }) => ({ table, row: { ...row, statement_text: undefined } }));
    await service.store.write((transaction) => fold(transaction, batchOf(textless)));
  };
  const filtering = (daysAgo: number, table: string) =>
    ran(
      Date.now() - daysAgo * DAY,
      `INSERT INTO ${table} (x) SELECT x FROM a WHERE y = 1`,
      `raw.a#x -> mart.${table}#x`,
    );
  const indirect = async () => (await edges()).filter((edge) => edge.includes('~>'));

  await system.add(write(Date.now() - DAY, 'raw.unseen#x -> mart.unseen#x'));
  await takenByJob(filtering(2, 'b'));
  await pass();
  expect(await edges()).toEqual(['raw.a#x -> mart.b#x', 'raw.a#y ~> mart.b']);

  // From further back than any overlap, and while the history cannot be read.
  await takenByJob(filtering(40, 'c'));
  beforeQuery(({ text }) => {
    if (text.includes('history')) throw new Error('Out of order');
  });
  await expect(pass()).rejects.toThrow('Out of order');
  beforeQuery(() => {});
  await pass();
  expect(await indirect()).toEqual(['raw.a#y ~> mart.b', 'raw.a#y ~> mart.c']);

  const asked: string[] = [];
  beforeQuery(({ name }) => asked.push(name));
  expect(await pass()).toMatchObject({ batches: 0 });
  expect(asked).toEqual([]);
  expect((await lastWork(service.store.engine)).map(({ kind }) => kind)).not.toContain('sync');
});

test('only a store on the warehouse leaves its sync to a job', () => {
  const env = { HEADWATER_SYNC_BY: 'job', HEADWATER_SCHEMA: 'main.headwater' };
  expect([undefined, 'folder'].map((data) => readSettings(env, data).syncBy)).toEqual(['job', 'app']);
});
