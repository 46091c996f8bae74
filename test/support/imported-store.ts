import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { importPaths } from '@/lib/sync/import';
import { openTestEngine } from './engine';
import { type Fact, writeExport } from './export-files';
import { openHeadwater } from './headwater';
import { march } from './notation';
import type { Headwater } from './open-store';

/** A store on the test engine, with the facts imported from files as of the start of March. */
export async function importedStore(
  facts: Fact[],
): Promise<{ headwater: Headwater; close: () => Promise<void> }> {
  const engine = await openTestEngine();
  const headwater = await openHeadwater(engine, false);
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-facts-'));
  writeExport(folder, facts);
  await importPaths(headwater.store, [folder], { asOf: march(1, 0) }).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  await headwater.refresh();
  return { headwater, close: () => headwater.close().then(() => engine.close()) };
}
