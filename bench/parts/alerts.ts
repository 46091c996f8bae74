import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { unrestricted } from '@/lib/access/viewer';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { age } from '../ageing';
import type { Part } from '../bench';
import { duration, whole, type Measure } from '../report';
import { inTurn, medianMs, timed } from '../timing';

const ONE_CRITICAL_IN = 100;
const CHANGED_TABLES = 100;
const BATCHES = 3;
/** The monitor sees a stall only between two of its own ticks. */
const SETTLE = 30;
const POLICY = 'policies: [{ name: nowhere, allowed: { places: elsewhere } }]';

async function measured(service: Service, folder: string, tags: string): Promise<Measure[]> {
  const { lineage } = await service.graph();
  const { nodes, columns } = lineage;
  const desk = new Desk(service, unrestricted('bench', 'owner'));
  async function add(name: string, rows: object[]): Promise<void> {
    await writeFile(path.join(folder, name), stringify(rows, { header: true }));
    await service.import([path.join(folder, name)], {});
  }
  const tables = nodes.inOrder().ids.filter((id) => nodes.kind(id) === 'table');
  const critical = tables
    .filter((_, place) => place % ONE_CRITICAL_IN === 0)
    .map((id) => {
      const [catalog_name, schema_name, table_name] = nodes.key(id).split('.');
      return { catalog_name, schema_name, table_name, tag_name: 'tier', tag_value: 'critical' };
    });
  await add('table_tags.csv', critical);
  await service.import([tags], {});
  await lineage.indexLoaded;

  let stall = 0;
  /** What the pages and the other chores read after a batch anyway, and then what alerts add to it. */
  async function turn(): Promise<{ ms: number; shared: number }> {
    const shared = await timed(async () => {
      await desk.ask('failing', { limit: 0 });
      await desk.ask('changes', { limit: 0, days: 1 });
      await desk.ask('pii', { limit: 0 });
    });
    const delay = monitorEventLoopDelay();
    delay.enable();
    await sleep(SETTLE);
    const { ms } = await timed(() => service.alerts.turn());
    await sleep(SETTLE);
    delay.disable();
    stall = Math.max(stall, delay.max);
    return { ms, shared: shared.ms };
  }
  const first = await turn();
  const idle = await turn();
  const later = await inTurn([...Array(BATCHES).keys()], async (place) => {
    await add('edges.csv', [
      { source_dataset: nodes.key(tables[place]), target_dataset: `new.schema.t${place}` },
    ]);
    return turn();
  });

  const changed = tables.filter((_, place) => place % Math.ceil(tables.length / CHANGED_TABLES) === 1);
  await columns.load(changed);
  const withoutFirstColumn = changed.flatMap((id) => {
    const [table_catalog, table_schema, table_name] = nodes.key(id).split('.');
    return [...columns.of(id)].slice(1).map((column, ordinal_position) => {
      return {
        table_catalog,
        table_schema,
        table_name,
        column_name: columns.spelling(column),
        ordinal_position,
      };
    });
  });
  await add('columns.csv', withoutFirstColumn);
  const migration = await turn();
  const page = await timed(() => desk.operate('alerts', {}));
  const { total, gaps } = page.value;
  if (gaps.length > 0) throw new Error(gaps[0].message);
  return [
    {
      measure: `Alerts: the first judging, of ${whole(critical.length)} critical tables and a policy that all personal data violates`,
      result: duration(first.ms),
    },
    { measure: `After a batch with new lineage: median of ${BATCHES}`, result: duration(medianMs(later)) },
    {
      measure: 'Before each of those, the readings of quality, changes and personal data that pages share',
      result: duration(medianMs(later.map(({ shared }) => ({ ms: shared })))),
    },
    { measure: `After ${changed.length} tables each lose a column`, result: duration(migration.ms) },
    { measure: 'The longest stall of the event loop in any judging', result: duration(stall / 1e6) },
    { measure: 'A turn in which nothing is new', result: duration(idle.ms) },
    { measure: `The first page of ${whole(total.firing)} alerts`, result: duration(page.ms) },
  ];
}

/** In this process, on a copy of the store with 400 days of runs. */
export const alerts: Part = async ({ lakehouse, store, recipe }) => {
  const folder = `${(await store()).value}-alerts`;
  const [data, policies] = [path.join(folder, 'data'), path.join(folder, 'policies.yaml')];
  await mkdir(folder);
  await Promise.all([cp((await store()).value, data, { recursive: true }), writeFile(policies, POLICY)]);
  await age(data, recipe.scale);
  const service = await Service.open(readSettings({ HEADWATER_POLICIES: policies }, data), console.warn);
  return measured(service, folder, lakehouse.tags).finally(async () => {
    await service.close();
    await rm(folder, { recursive: true });
  });
};
