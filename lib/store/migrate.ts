import { readdirSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import type { Engine } from './engine';
import { packageRoot } from './package-root';
import { queryAll } from './query';
import { statement, statements } from './statements';

/** The files of `sql/migrations`, in order. A store's version is how many of them it has had. */
function migrations(): string[] {
  return readdirSync(path.join(packageRoot, 'sql', 'migrations'))
    .sort()
    .map((file) => `migrations/${path.basename(file, '.sql')}`);
}

/** Brings the store up to date. Without transactions a migration may run twice, so each must allow that. */
export async function migrate(engine: Engine): Promise<void> {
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
      for (const step of statements(known[next])) await session.run(step);
      await session.run(statement('store/record-migration'), { version: next + 1 });
    });
  }
}
