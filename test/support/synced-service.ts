/** A service on an embedded store, whose system tables are views on a second DuckDB. */
import { onTestFinished, vi } from 'vitest';
import { storeOwner } from '@/lib/access/viewer';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { RECONCILE } from '@/lib/server/upkeep/reconciliation';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import type { Parameters, Statement } from '@/lib/store/engine';
import { SystemCatalog } from '@/test/warehouse/system-catalog';
import { borrowed } from './headwater';
import { atText, showEdge } from './notation';
import { HOME_METASTORE } from './system-rows';

type Hook = (statement: Statement, parameters: Parameters) => unknown;

export async function syncedService(variables: Record<string, string> = {}) {
  const engine = await openDuckDb(':memory:');
  await engine.run({ name: 'test', text: "ATTACH ':memory:' AS unity" });
  const system = await SystemCatalog.create(engine, 'unity.main');
  for (const table of ['table_lineage', 'column_lineage', 'history'] as const) await system.set(table);
  const env: Record<string, string> = {
    // Only so that a warehouse counts as set: no pass here is given the workspace.
    ...{ DATABRICKS_HOST: '127.0.0.1', DATABRICKS_WAREHOUSE_ID: 'w', DATABRICKS_TOKEN: 'dapi-of-the-sync' },
    HEADWATER_SOURCE_CATALOGS: system.name,
    HEADWATER_METASTORE: HOME_METASTORE,
    HEADWATER_INDEX: 'off',
    ...variables,
  };
  const service = await Service.open({ ...readSettings(env, '.'), inMemory: true }, () => {});
  onTestFinished(() => service.close().finally(() => engine.close()));

  let hook: Hook = () => {};
  vi.spyOn(service, 'openSource').mockResolvedValue({
    ...borrowed(engine),
    async *rows(statement, parameters = {}) {
      await hook(statement, parameters);
      yield* engine.rows(statement, parameters);
    },
  });
  const desk = new Desk(service, storeOwner());
  return {
    service,
    desk,
    system,
    env,
    /** Runs before each query of the source, which fails if it throws. */
    beforeQuery: (next: Hook) => void (hook = next),
    pass: () => service.sync({ relist: false, workspace: undefined }),
    reconcile: async () => (await RECONCILE.run(service, new AbortController().signal))!,
    async edges(at?: number) {
      const all = [];
      for await (const page of desk.edges({ at: atText(at) })) all.push(...page.map(showEdge));
      return all.sort();
    },
  };
}
