import { expect, onTestFinished, test, vi } from 'vitest';
import { HOUR } from '@/lib/model/time';
import { sourceStatuses } from '@/lib/store/source-status';
import { march } from '@/test/support/notation';
import { syncedService } from '@/test/support/synced-service';
import { write } from '@/test/support/system-rows';

test.each(['readable', 'revoked'])(
  'a source that the settings no longer name is not late, and keeps its mark: %s',
  async (state) => {
    vi.useFakeTimers({ toFake: ['Date'], now: march(20) });
    onTestFinished(() => void vi.useRealTimers());
    const { service, desk, system, env } = await syncedService({ HEADWATER_LOOKBACK_DAYS: '1' });
    const source = await service.openSource();
    const run = (text: string) => source.run({ name: 'test', text });
    async function statusAfterPass() {
      vi.setSystemTime(Date.now() + HOUR);
      await service.sync({ workspace: undefined });
      return (await desk.operate('status', {})).summary;
    }
    await system.add(write(march(20), 'raw.a => mart.b'));
    await statusAfterPass();
    const readUntil = Date.now();
    if (state === 'revoked') await system.revoke('history').then(statusAfterPass);

    await run('CREATE SCHEMA unity.curated');
    for (const table of ['table_lineage', 'column_lineage'] as const)
      await run(`CREATE VIEW unity.curated.${table} AS FROM ${system.nameOf(table)}`);
    env.HEADWATER_SOURCE_CATALOGS = 'unity.curated';
    expect(await statusAfterPass()).toMatch(/^Lineage is current/);
    expect(await statusAfterPass()).toMatch(/^Lineage is current/);
    expect(await sourceStatuses(service.store.engine)).toContainEqual(
      expect.objectContaining({ source: system.nameOf('history'), state: 'ok', read_until: readUntil }),
    );
  },
);
