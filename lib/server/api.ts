import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { isQuestionName, parseInput } from '@/lib/answers/shapes/questions';
import { messageOf, Problem } from '@/lib/model/errors';
import { readEvent } from '@/lib/sources/openlineage/event';
import { openApi } from './openapi';
import { CSV_QUESTIONS, importQuery, jsonOf, localImport, queryOf, syncQuery } from './requests';
import { failed, json, streamed, type Reply } from './responses';
import type { Service } from './service';
import { asCsv, asJsonArray, edgesTable, searchTable, traceTable } from './tabular';
import { importUpload } from './upload';

const MAX_EVENTS = 10_000;

function unknownRoute({ method }: IncomingMessage, { pathname }: URL): Problem {
  return new Problem('unknown_name', `There is no ${method} ${pathname}. See /api/v1/openapi.json.`);
}

/** The HTTP API: each route parses, asks once and responds. */
export class Api {
  constructor(
    private readonly service: Service,
    /** Known to those who can read the data folder. */
    private readonly token: string,
    private readonly onFault: (error: unknown) => void,
  ) {}

  async handle(request: IncomingMessage): Promise<Reply> {
    try {
      const url = new URL(request.url ?? '/', 'http://localhost');
      const isSigned = this.checkToken(request);
      const name = /^\/api\/v1\/([^/]+)\/?$/.exec(url.pathname)?.[1] ?? '';
      const isGet = request.method === 'GET' || request.method === 'HEAD';
      if (isGet && url.pathname === '/api/health') return json((await this.service.answers()).health());
      if (isGet) return await this.get(request, url, name);
      if (request.method === 'POST') return await this.post(request, url, name, isSigned);
      throw unknownRoute(request, url);
    } catch (error) {
      if (!(error instanceof Problem)) this.onFault(error);
      return failed(error);
    }
  }

  /** A command names the token of the store that it means, so it cannot reach another that has taken the port. */
  private checkToken(request: IncomingMessage): boolean {
    const given = Buffer.from(request.headers.authorization?.replace(/^Bearer /i, '') ?? '');
    const expected = Buffer.from(this.token);
    const isSigned = given.length === expected.length && timingSafeEqual(given, expected);
    if (!isSigned && given.toString().startsWith('hw_local_'))
      throw new Problem('forbidden', 'That token is of another store.');
    return isSigned;
  }

  private async get(request: IncomingMessage, url: URL, name: string): Promise<Reply> {
    const { service } = this;
    if (name === 'openapi.json') return json(openApi());
    const { format = 'json', ...input } = queryOf(url);
    if (name !== 'edges' && !isQuestionName(name)) throw unknownRoute(request, url);
    if (format !== 'json' && (format !== 'csv' || !CSV_QUESTIONS.includes(name))) {
      throw new Problem('bad_input', `format must be json${CSV_QUESTIONS.includes(name) ? ' or csv' : ''}.`);
    }
    if (name === 'edges') {
      const table = edgesTable(service.edges(input));
      return format === 'csv' ? streamed(asCsv(table), name) : streamed(asJsonArray(table));
    }
    if (format === 'json') return json(await service.ask(name, input));
    const table =
      name === 'trace'
        ? traceTable(await service.ask(name, input))
        : searchTable(await service.ask('search', input));
    return streamed(asCsv(table), name);
  }

  private async post(request: IncomingMessage, url: URL, name: string, isSigned: boolean): Promise<Reply> {
    if (name === 'lineage') return this.receive(await jsonOf(request));
    if (name === 'sync') return json(await this.service.sync(parseInput(syncQuery, queryOf(url))));
    if (name !== 'import') throw unknownRoute(request, url);
    if (request.headers['content-type'] === 'application/x-tar') {
      const { path, as_of } = parseInput(importQuery, queryOf(url));
      return json(await importUpload(this.service, request, path, as_of));
    }
    if (!isSigned)
      throw new Problem('forbidden', "Importing the server's own files takes the data folder's token.");
    const { paths, as_of } = parseInput(
      localImport,
      z
        .looseObject({})
        .catch({})
        .parse(await jsonOf(request)),
    );
    return json(await this.service.import(paths, { asOf: as_of }));
  }

  private async receive(body: unknown): Promise<Reply> {
    const values: unknown[] = Array.isArray(body) ? body : [body];
    if (values.length > MAX_EVENTS)
      throw new Problem('too_large', `A request may hold at most ${MAX_EVENTS} events.`);
    const events = values.map((value, index) => {
      try {
        return readEvent(value);
      } catch (error) {
        if (!(error instanceof Problem) || !Array.isArray(body)) throw error;
        throw new Problem(error.code, `Event ${index + 1}: ${messageOf(error)} None was stored.`);
      }
    });
    await this.service.receive(events);
    return json({ accepted: events.length });
  }
}
