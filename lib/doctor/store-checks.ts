/** Whether the store can be written. It is never opened as one, since that would upgrade it. */
import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { storeFile } from '@/lib/server/setup/data-folder';
import type { StoreSchema } from '@/lib/store/databricks/settings';
import type { Engine } from '@/lib/store/engine';
import { statement, statements } from '@/lib/store/statements';
import { storeGrants } from '@/lib/sync/poll/grants';
import { check, type Finding, ok, type Outcome, skipped } from './finding';

const STORE = 'store';
const UNDER_INSERT = 'recursive CTE under INSERT';

export function checkFolder(folder: string): Promise<Finding> {
  const probe = (): Outcome => {
    let nearest = storeFile(folder);
    while (!existsSync(nearest)) nearest = path.dirname(nearest);
    const exists = nearest === storeFile(folder);
    if (!exists && !statSync(nearest).isDirectory()) throw new Error(`${nearest} is not a folder.`);
    for (const each of exists ? [folder, nearest] : [nearest])
      accessSync(each, constants.R_OK | constants.W_OK);
    return ok(`${exists ? 'Embedded, in' : 'None yet. One can be made in'} ${folder}.`);
  };
  const fix = 'Name a folder that this user may write, with --data or HEADWATER_DATA.';
  return check(STORE, probe, { state: 'failed', fix });
}

export const noScratchTable: Finding = {
  check: UNDER_INSERT,
  ...skipped('It takes a table in HEADWATER_SCHEMA. Headwater does not need it.'),
};

/** `engine` is a session in the store's schema. */
export async function checkSchema(engine: Engine, schema: StoreSchema, identity: string): Promise<Finding[]> {
  const table = `doctor_${randomBytes(8).toString('hex')}`;
  const query = statement('doctor/recursion', { distinct: '' }).text;
  const [create, insert, remove, drop] = statements('doctor/scratch', { table, query });
  let underInsert = noScratchTable;
  const writable = await check(
    STORE,
    async () => {
      await engine.run(create);
      try {
        underInsert = await check(UNDER_INSERT, () => engine.run(insert).then(() => ok('Works.')), {
          state: 'skipped',
        });
        await engine.run(remove);
      } finally {
        await engine.run(drop);
      }
      return ok(`Tables can be made and changed in ${schema.catalog}.${schema.name}.`);
    },
    { state: 'failed', grants: storeGrants(schema, identity) },
  );
  return [writable, underInsert];
}
