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
 * The slower of two instances that create a table at once fails, whatever `IF NOT EXISTS` says. Which of its errors
 * Delta gives depends on how far the other has come, so any of them may be a lost race.
 */
const MAY_BE_A_RACE = /\[(?:DELTA_\w+|\w+_ALREADY_EXISTS)[\].]/;
/** A race at one table is over long before that. */
const MOST_ALIKE = 15;

/** Brings the store up to date. Without transactions a migration may run twice, so each must allow that. */
export function migrate(engine: Engine): Promise<void> {
  const failures = new Map<string, number>();
  return pRetry(() => catchUp(engine), {
    // A race can be lost at each table in turn.
    retries: 60,
    minTimeout: 500,
    maxTimeout: 2000,
    randomize: true,
    shouldRetry({ error: { message } }) {
      const alike = (failures.get(message) ?? 0) + 1;
      failures.set(message, alike);
      return MAY_BE_A_RACE.test(message) && alike < MOST_ALIKE;
    },
  });
}
