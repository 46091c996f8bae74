import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { openTestEngine } from '@/test/support/engine';
import { openHeadwater } from '@/test/support/headwater';

const sql = (text: string) => ({ name: 'newer-store', text });

test('a store from a newer release is refused, and left as it was', async () => {
  const engine = await openTestEngine();
  onTestFinished(() => engine.close());
  await engine.run(sql(`CREATE TABLE schema_version (version INT) ${statement('fragments/delta').text}`));
  await engine.run(sql('INSERT INTO schema_version VALUES (1), (9999)'));

  await expect(openHeadwater(engine, true)).rejects.toMatchObject({
    code: 'store_too_new',
    message: expect.stringContaining('9999'),
  });

  const rowsOf = (text: string) => queryAll(engine, sql(text), {}, z.unknown());
  expect(await rowsOf('SHOW TABLES')).toHaveLength(1);
  expect(await rowsOf('SELECT version FROM schema_version ORDER BY version')).toEqual([
    { version: 1 },
    { version: 9999 },
  ]);
});
