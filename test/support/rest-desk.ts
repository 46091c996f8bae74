/** An empty store, and a workspace on loopback for the sources that a sync reads by REST. */
import { once } from 'node:events';
import type { RequestListener, ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import { sourceStatuses } from '@/lib/store/source-status';
import { type HourlySource, syncHourly } from '@/lib/sync/poll/hourly';
import type { SyncOptions } from '@/lib/sync/poll/pass';
import { syncSettings } from '@/lib/sync/poll/settings';
import { makeCertificate } from './certificate';
import { importDesk } from './import-desk';

export async function restDesk(api: RequestListener) {
  const desk = await importDesk();
  const { key, cert, certFile } = makeCertificate(desk.folder);
  /** Each fault answers the first request that it matches. */
  const traffic = { asked: [] as string[], faults: [] as [RegExp, (response: ServerResponse) => unknown][] };
  const server = https.createServer({ key, cert }, (request, response) => {
    traffic.asked.push(request.url!);
    if (request.headers.authorization !== 'Bearer dapi-sync') return response.writeHead(401).end();
    const due = traffic.faults.findIndex(([pattern]) => pattern.test(request.url!));
    return due < 0 ? api(request, response) : traffic.faults.splice(due, 1)[0][1](response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  function settingsWith(more = {}) {
    const env = {
      DATABRICKS_HOST: `127.0.0.1:${(server.address() as AddressInfo).port}`,
      DATABRICKS_WAREHOUSE_ID: 'w',
      DATABRICKS_TOKEN: 'dapi-sync',
      HEADWATER_CA_FILE: certFile,
      ...more,
    };
    return [warehouseSettings(env)!, syncSettings(env)] as const;
  }

  const { store } = desk.headwater;
  const syncOf =
    (source: HourlySource) =>
    async (more = {}, options: SyncOptions = { relist: true }) => {
      traffic.asked = [];
      const earlier = await sourceStatuses(store.engine);
      const batches = await syncHourly(source, store, ...settingsWith(more), options, earlier);
      await desk.headwater.refresh();
      return { batches: batches.length, status: (await sourceStatuses(store.engine))[0] };
    };
  return { desk, traffic, syncOf, settingsWith };
}
