import { readdirSync } from 'node:fs';
import path from 'node:path';
import pRetry from 'p-retry';
import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import type { Engine } from './engine';
import { packageRoot } from './package-root';
import { queryAll } from './query';
import { statement, statements } from './statements';
import { keepViews } from './views';

const EVERY_BATCH = 2 ** 31 - 1;

/** The files of `sql/migrations`, in order. A store's version is how many of them it has had. */
export function migrations(): string[] {
  return readdirSync(path.join(packageRoot, 'sql', 'migrations'))
    .sort()
    .map((file) => `migrations/${path.basename(file, '.sql')}`);
}

async function catchUp(engine: Engine): Promise<void> {
  const [createTable, readVersion] = statements('store/schema-version');
  await engine.run(createTable);
  const [{ version }] = await queryAll(engine, readVersion, {}, z.object({ version: z.number() }));
  const known = migrations();
  if (version > known.length) {
    throw new Problem(
      'store_too_new',
      `This store was written by a newer Headwater (store format ${version}; this release reads up to ` +
        `${known.length}). It was left untouched: upgrade Headwater to open it.`,
    );
  }
  for (let next = version; next < known.length; next++) {
    await engine.write(async (session) => {
      for (const step of statements(known[next])) await session.run(step, { version: EVERY_BATCH });
      await session.run(statement('store/record-migration'), { version: next + 1 });
    });
  }
  await keepViews(engine);
}

/**
 * What Delta says to the slower of two instances that create a table at once, whatever `IF NOT EXISTS` says: that it
 * is there already, or, midway, that it has other columns.
 */
const LOST_RACE =
  /TABLE_OR_VIEW_ALREADY_EXISTS|DELTA_(?:CREATE_TABLE_WITH_NON_EMPTY_LOCATION|METADATA_MISMATCH)/;

/** Brings the store up to date. Without transactions a migration may run twice, so each must allow that. */
export function migrate(engine: Engine): Promise<void> {
  return pRetry(() => catchUp(engine), {
    // A race can be lost at each table in turn.
    retries: 60,
    minTimeout: 500,
    maxTimeout: 2000,
    randomize: true,
    shouldRetry: ({ error }) => LOST_RACE.test(error.message),
  });
}
