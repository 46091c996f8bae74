import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { TOKEN_PREFIX } from '@/lib/access/tokens';
import { storeOwner, type Viewer } from '@/lib/access/viewer';
import { Problem } from '@/lib/model/errors';
import { isSignedOut, SIGN_IN_PAGE, signedOut, signInPath } from '@/lib/model/sign-in';
import { AGENT_HEADER } from '@/lib/server/agents';
import { Desk } from '@/lib/server/desk';
import type { Service } from '@/lib/server/service';
import { OWNER_TOKEN_PREFIX } from '@/lib/server/setup/data-folder';
import { json, refuse, send, type Reply } from '@/lib/server/traffic/responses';
import type { Visit } from '@/lib/server/traffic/visit';
import { bearerIn } from '@/lib/sign-in/cross-site';
import type { Guard } from '@/lib/sign-in/guard';
import { isFromThisMachine } from '@/lib/sign-in/loopback';
import { answerApi, routeName } from './api';
import { answerSignIn, redirect } from './sign-in-routes';

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Matched against the path as it was sent. No part starts with a dot or holds an escape, so it means nothing else. */
const ASSET = /^\/(?:icon\.svg|_next\/static(?:\/[\w-][\w.-]*)+)$/;
/** How long a page waits to learn whether a session is still good. */
const PAGE_WAITS = 1000;

/** Every request comes through here, and none gets past without saying who is asking. */
export class FrontDoor {
  constructor(
    private readonly service: Service,
    private readonly guard: Guard,
    /** Known to those who can read the data folder. */
    private readonly token: string,
    private readonly log: Logger,
  ) {}

  async route(visit: Visit, servePage: PageHandler): Promise<void> {
    const { request, response } = visit;
    // Where Prometheus and agents look unless they are told otherwise.
    if (request.url === '/metrics' || request.url === '/mcp') request.url = `/api/v1${request.url}`;
    const target = request.url ?? '/';
    const [path] = target.split('?', 1);
    // Not through Next, whose router takes longer than most answers do.
    const url = target.startsWith('/api/') ? new URL(target, 'http://localhost') : undefined;
    visit.route = url ? routeName(visit, url) : ASSET.test(path) ? 'asset' : 'page';
    try {
      const refusal = this.guard.refusalOf(request);
      if (refusal) throw refusal;
      if (url) return await send(response, await this.answer(visit, url));
      if (visit.route === 'page') {
        if (path !== SIGN_IN_PAGE && !(await this.mayHavePage(visit)))
          return await send(response, redirect(signInPath(target)));
        await visit.enter('pages');
      }
      await servePage(request, response);
    } catch (error) {
      if (response.headersSent && !visit.tellsProgress) throw error;
      if (isSignedOut(error) && !response.headersSent) response.setHeader('www-authenticate', 'Bearer');
      this.logFault(visit, error);
      await refuse(visit, error);
    }
  }

  private logFault(visit: Visit, error: unknown): void {
    const fault = error instanceof Problem ? error.cause : error;
    if (fault && !visit.gone.aborted) this.log.error(fault, 'A request failed');
  }

  /** A page holds no data, so one whose session cannot be checked yet is served, to show what it is waiting for. */
  private mayHavePage(visit: Visit): Promise<boolean> {
    const isSignedIn = this.guard.viewerOf(visit.request).then(
      (viewer) => (visit.identify(viewer), true),
      (error: unknown) => !isSignedOut(error),
    );
    return Promise.race([isSignedIn, sleep(PAGE_WAITS, true, { ref: false })]);
  }

  private async answer(visit: Visit, url: URL): Promise<Reply> {
    const { request, response } = visit;
    const owner = this.ownerOf(request);
    if (visit.route === 'health') return json(await this.service.health());
    const step = answerSignIn(this.guard, request, response, url);
    if (step) return step;
    const viewer = owner ?? (await this.viewerOf(visit));
    visit.identify(viewer);
    const own = new Desk(this.service, viewer, visit.gone);
    const desk = visit.route === 'mcp' || AGENT_HEADER in request.headers ? await own.forAgent() : own;
    if (visit.route !== 'mcp') return answerApi(desk, visit, url);
    // Only now, so that a server without agents never loads the SDK.
    const { answerMcp } = await import('./mcp-route');
    return answerMcp(desk, visit, url, (error) => this.logFault(visit, error));
  }

  /** A command names the token of the store that it means, so it cannot reach another that has taken the port. */
  private ownerOf({ headers, socket }: IncomingMessage): Viewer | undefined {
    const bearer = bearerIn(headers);
    if (!bearer?.startsWith(OWNER_TOKEN_PREFIX)) return undefined;
    if (!isFromThisMachine(socket)) {
      throw new Problem('forbidden', "The data folder's token works only on the server's own machine.");
    }
    const [given, expected] = [Buffer.from(bearer), Buffer.from(this.token)];
    if (given.length === expected.length && timingSafeEqual(given, expected)) return storeOwner();
    throw new Problem('forbidden', 'That token is of another store.');
  }

  /** No token of Headwater's reaches the guard, which might put it to Databricks. */
  private async viewerOf({ request, route }: Visit): Promise<Viewer> {
    const bearer = bearerIn(request.headers);
    if (!bearer?.startsWith(TOKEN_PREFIX)) return this.guard.viewerOf(request, bearer);
    const viewer = await this.service.records.tokens.viewerOf(bearer, { asLastRead: route === 'metrics' });
    if (!viewer) throw signedOut('That token is unknown, has expired or was revoked.');
    return viewer;
  }
}
