import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import pTimeout from 'p-timeout';
import type { Logger } from 'pino';
import type { Readiness } from '@/lib/answers/shapes/overview';
import { Problem, stopping } from '@/lib/model/errors';
import { Metrics } from '@/lib/server/monitoring/metrics';
import type { Service } from '@/lib/server/service';
import { announceServer, OWNER_TOKEN_PREFIX, withdrawServer } from '@/lib/server/setup/data-folder';
import { CONNECTIONS, SERVER_TIMEOUTS, STOPPING } from '@/lib/server/traffic/limits';
import { json, refuse, send } from '@/lib/server/traffic/responses';
import type { Visit } from '@/lib/server/traffic/visit';
import { keepSyncing } from '@/lib/server/upkeep/keep-syncing';
import { openGuard } from '@/lib/sign-in/open-guard';
import type { SignInSettings } from '@/lib/sign-in/settings';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import { packageRoot } from '@/lib/store/package-root';
import { syncSettings } from '@/lib/sync/poll/sync';
import { acceptRequests } from './connections';
import { secure } from './content-policy';
import { FrontDoor, type PageHandler } from './front-door';
import { pageAddress } from './page-address';

export interface ServeOptions {
  host: string;
  port: number;
  /** Compile the pages as they change. */
  dev: boolean;
  signIn: SignInSettings;
  log: Logger;
}

export interface RunningServer {
  url: string;
  /** Refuses new requests, and lets those in hand finish for a while. */
  close(): Promise<void>;
}

async function startApp({ dev, host }: ServeOptions, server: Server): Promise<PageHandler> {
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
  const render = app.getRequestHandler();
  return (request, response) => {
    const address = request.url ?? '/';
    request.url = pageAddress(address);
    // For `askAhead`.
    request.headers['x-query'] = /\?.*/s.exec(address)?.[0] ?? '';
    return render(request, response);
  };
}

/** Where this machine reaches the server. One that listens on every address does so on loopback too. */
function ownUrl(server: Server): string {
  const { address, family, port } = server.address() as AddressInfo;
  const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[address] ?? address;
  return `http://${family === 'IPv6' ? `[${host}]` : host}:${port}`;
}

/** Serves the pages and the API over a service, which the caller closes. */
export async function serve(service: Service, options: ServeOptions): Promise<RunningServer> {
  const { host, port, dev, signIn, log } = options;
  const { dataFolder, env } = service.settings;
  // Bad settings stop the start, not each pass.
  const syncs = warehouseSettings(env) && syncSettings(env);
  await service.alerts.settings();
  const token = OWNER_TOKEN_PREFIX + randomBytes(24).toString('base64url');

  const server = createServer(SERVER_TIMEOUTS);
  await once(server.listen(port, host.replace(/^\[|\]$/g, ''), CONNECTIONS.most), 'listening').catch(
    (error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'it is in use. Choose another with --port.' : error.message;
      throw new Problem('unavailable', `Cannot listen on port ${port}: ${cause}`);
    },
  );
  const url = ownUrl(server);
  const guard = openGuard(signIn, { url, engine: service.store.engine, audit: service.records.audit, log });
  const started = Promise.all([
    guard.then((opened) => new FrontDoor(service, opened, token, log)),
    startApp(options, server),
    service.graph(),
  ]);
  let status: Readiness['status'] = 'starting';
  async function answer(visit: Visit): Promise<void> {
    const { request, response } = visit;
    const [target] = (request.url ?? '').split('?', 1);
    secure(request, response, { dev, publicUrl: signIn.url });
    if (status === 'stopping') response.setHeader('connection', 'close');
    // Before the guard, which may not be open yet. It tells nothing that a refused connection would not.
    if (target === '/api/ready' && (request.method === 'GET' || request.method === 'HEAD')) {
      visit.route = 'ready';
      return send(response, json({ status } satisfies Readiness, status === 'ready' ? 200 : 503));
    }
    if (status === 'stopping' && target !== '/api/health') return refuse(visit, stopping());
    const [door, servePage] = await started;
    return door.route(visit, servePage);
  }
  service.traffic.onFinished((request) => log.info(request, 'Request'));
  service.traffic.onFinished((request) => service.latency.note(request));
  service.metrics = new Metrics(service, (message) => log.warn(message));
  acceptRequests(server, (request, response) =>
    service.traffic.take(request, response, (visit) =>
      answer(visit).catch((error: unknown) => {
        if (!visit.gone.aborted) {
          log.error(error, 'A response was cut short');
          response.statusCode = 500;
        }
        response.destroy();
      }),
    ),
  );
  await started.catch((error: unknown) => {
    server.close();
    throw error;
  });

  const started_with = { policies: service.policies.map(({ name }) => name), mcp: service.settings.mcp };
  if (dataFolder) announceServer(dataFolder, { url, token, pid: process.pid, started_with });
  void service.inbox.drain();
  service.alerts.watch(url);
  const stopSyncing = keepSyncing(service, log, Boolean(syncs));
  status = 'ready';
  return {
    url,
    async close() {
      status = 'stopping';
      if (dataFolder) withdrawServer(dataFolder);
      const handedOn = stopSyncing();
      await pTimeout(service.traffic.finished(), { milliseconds: STOPPING.hangUpAt, message: false });
      server.close();
      server.closeAllConnections();
      await Promise.all([handedOn, (await guard).close?.()]);
    },
  };
}
