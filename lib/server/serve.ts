import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { Logger } from 'pino';
import { messageOf, Problem } from '@/lib/model/errors';
import { HOUR, MINUTE } from '@/lib/model/time';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import { packageRoot } from '@/lib/store/package-root';
import { syncSettings } from '@/lib/sync/poll/sync';
import { Api } from './api';
import { announceServer, withdrawServer } from './data-folder';
import { refusalOf } from './loopback';
import { failed, send } from './responses';
import type { Service } from './service';

const HEADERS = new Map([
  ['x-content-type-options', 'nosniff'],
  ['x-frame-options', 'DENY'],
  ['referrer-policy', 'no-referrer'],
]);

export interface ServeOptions {
  host: string;
  port: number;
  /** Compile the pages as they change. */
  dev: boolean;
  log: Logger;
}

export interface RunningServer {
  url: string;
  close(): Promise<void>;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

async function startApp({ dev, host }: ServeOptions, server: Server): Promise<Handler> {
  if (!dev && !existsSync(path.join(packageRoot, process.env.HEADWATER_NEXT_DIST ?? '.next', 'BUILD_ID'))) {
    throw new Problem('unavailable', 'The app is not built. Run: npm run build');
  }
  process.env.NEXT_TELEMETRY_DISABLED = '1';
  const { default: next } = await import('next');
  const { port } = server.address() as AddressInfo;
  const app = next({
    dir: packageRoot,
    dev,
    webpack: true,
    quiet: !dev,
    hostname: host,
    port,
    httpServer: server,
  });
  await app.prepare();
  return app.getRequestHandler();
}

/** Syncs now, and then again a while after each pass ends. Returns what stops it. */
function keepSyncing(service: Service, log: Logger): () => void {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  async function pass(): Promise<void> {
    await service.sync({ relist: false }).then(
      (report) => log.info(report, 'Synced'),
      (error: unknown) => log.error(`The sync failed: ${messageOf(error)}`),
    );
    if (!stopped) timer = setTimeout(pass, service.settings.syncMinutes * MINUTE);
  }
  void pass();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

/** Serves the pages and the API over a service, which the caller closes. */
export async function serve(service: Service, options: ServeOptions): Promise<RunningServer> {
  const { host, port, log } = options;
  const { dataFolder, env } = service.settings;
  // Bad settings stop the start, not each pass.
  const syncs = warehouseSettings(env) && syncSettings(env);
  const token = `hw_local_${randomBytes(24).toString('base64url')}`;
  const api = new Api(service, token, (error) => log.error(error, 'A request failed'));

  const server = createServer({ requestTimeout: HOUR });
  await once(server.listen(port, host.replace(/^\[|\]$/g, '')), 'listening').catch(
    (error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'it is in use. Choose another with --port.' : error.message;
      throw new Problem('unavailable', `Cannot listen on port ${port}: ${cause}`);
    },
  );
  const started = Promise.all([startApp(options, server), service.answers()]);
  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = refusalOf(request.headers);
    if (refusal) return send(response, failed(refusal));
    const [servePage] = await started;
    // Not through Next, whose router takes longer than most answers do.
    return request.url?.startsWith('/api/')
      ? send(response, await api.handle(request))
      : servePage(request, response);
  }
  server.on('request', (request, response) => {
    route(request, response.setHeaders(HEADERS)).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') log.error(error, 'A response was cut short');
      response.destroy();
    });
  });
  await started.catch((error: unknown) => {
    server.close();
    throw error;
  });

  const { address, family, port: boundPort } = server.address() as AddressInfo;
  const url = `http://${family === 'IPv6' ? `[${address}]` : address}:${boundPort}`;
  if (dataFolder) announceServer(dataFolder, { url, token, pid: process.pid });
  void service.inbox.drain();
  const stopSyncing = syncs && keepSyncing(service, log);
  return {
    url,
    async close() {
      stopSyncing?.();
      if (dataFolder) withdrawServer(dataFolder);
      server.close();
      server.closeAllConnections();
    },
  };
}
