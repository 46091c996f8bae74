import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import pRetry from 'p-retry';
import { CHECK, type Check } from '@/lib/answers/shapes/check';
import { failure } from '@/lib/answers/shapes/common';
import { edge, type Edge } from '@/lib/answers/shapes/edges';
import { OPERATIONS, type OperationName, type OperationOutput } from '@/lib/answers/shapes/operations';
import { importPreview, type ImportPreview } from '@/lib/answers/shapes/preview';
import { QUESTIONS, type OutputOf, type QuestionName } from '@/lib/answers/shapes/questions';
import { messageOf, Problem, type ProblemCode } from '@/lib/model/errors';
import { JSON_LINES } from '@/lib/model/json-lines';
import { isLitter } from '@/lib/model/litter';
import { formatTime, MINUTE, type Instant } from '@/lib/model/time';
import { AGENT_HEADER } from '@/lib/server/agents';
import type { Backend } from '@/lib/server/backend';
import type { ExportFormat } from '@/lib/server/exports/export-format';
import type { ExportName } from '@/lib/server/exports/exports';
import { flagsOf } from '@/lib/sources/sql/defaults';
import type { ImportOptions } from '@/lib/sync/import';
import type { ImportReport } from '@/lib/sync/import-report';
import type { SyncOptions, SyncReport } from '@/lib/sync/poll/sync';
import { tell } from './output';

const EDGES_PER_PAGE = 10_000;

/** A classic warehouse takes four minutes to start. */
const WHILE_STARTING = { retries: Infinity, maxRetryTime: 6 * MINUTE, minTimeout: 500, maxTimeout: 10_000 };

interface Body {
  type: string;
  content: string | NodeJS.ReadableStream;
  accept?: string;
}

const timeOf = (instant: Instant | undefined): string | undefined =>
  instant === undefined ? undefined : formatTime(instant);

function realPathOf(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    throw new Problem('bad_input', `${file}: there is no such file or folder.`);
  }
}

/** The last line of the response. A server that tells no progress sends only that. */
async function answerAfter(response: IncomingMessage, progress: ImportOptions['progress']): Promise<unknown> {
  let answer: object | undefined;
  try {
    for await (const line of createInterface({ input: response })) {
      if (line === '') continue;
      const value = JSON.parse(line) as object;
      if ('progress' in value) progress?.(String(value.progress));
      else answer = value;
    }
  } catch {
    // Told below, like a response that ends early.
  }
  if (!answer)
    throw new Problem(
      'unavailable',
      'The answer was broken off. An import lands whole or not at all, and is safe to run again.',
    );
  const refusal = failure.safeParse(answer).data?.error;
  if (refusal) throw new Problem(refusal.code as ProblemCode, refusal.message, refusal.suggestions);
  return answer;
}

interface RemoteOptions {
  token?: string;
  /** The server is on this machine and takes the token as its owner's, so it reads files where they lie. */
  sharesFiles?: boolean;
  isAgent?: boolean;
}

/** A server's API. */
export class Remote implements Backend {
  constructor(
    private readonly url: string,
    private readonly options: RemoteOptions,
  ) {}

  async forAgent(): Promise<Remote> {
    return new Remote(this.url, { ...this.options, isAgent: true });
  }

  /** A server does not keep a question waiting for its warehouse, so the question is asked again. */
  private question(name: string, query: object, body?: Body): Promise<IncomingMessage> {
    return pRetry(() => this.send(name, query, body), {
      ...WHILE_STARTING,
      shouldRetry({ error, attemptNumber }) {
        const isStarting = error instanceof Problem && error.code === 'warehouse_starting';
        if (isStarting && attemptNumber === 1) tell('Waiting for the warehouse to start…');
        return isStarting;
      },
    });
  }

  /** Not `fetch`, which gives up on an answer after five minutes; an import or a first sync may take longer. */
  private async send(name: string, query: object, body?: Body): Promise<IncomingMessage> {
    const url = new URL(`${this.url.replace(/\/+$/, '')}/api/v1/${name}`);
    for (const [key, value] of Object.entries(query)) {
      for (const each of [value ?? []].flat()) url.searchParams.append(key, String(each));
    }
    const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
    const { token, isAgent } = this.options;
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(isAgent && { [AGENT_HEADER]: 'true' }),
      ...(body && { 'content-type': body.type }),
      ...(body?.accept && { accept: body.accept }),
    };
    const sent = request(url, { method: body ? 'POST' : 'GET', headers, agent: false });
    if (typeof body?.content === 'object')
      body.content.on('error', (error) => sent.destroy(error)).pipe(sent);
    else sent.end(body?.content);
    const [response] = (await once(sent, 'response').catch((error: unknown) => {
      throw new Problem('unavailable', `No answer came from ${url.origin}: ${messageOf(error)}`);
    })) as [IncomingMessage];
    if (response.statusCode === 200) return response;
    throw await this.problemOf(response, url);
  }

  /** A redirect is never followed, since the token would go with it. */
  private async problemOf(response: IncomingMessage, { origin }: URL): Promise<Problem> {
    const { statusCode: status = 0, headers } = response;
    const refusal = failure.safeParse(await json(response).catch(() => undefined)).data?.error;
    const hasToken = Boolean(this.options.token);
    if (refusal?.code === 'signed_out') {
      const cause = hasToken
        ? `refused the token in HEADWATER_TOKEN: ${refusal.message}`
        : 'needs a token. Set HEADWATER_TOKEN to one from `headwater token issue`, or to a Databricks token.';
      return new Problem('signed_out', `${origin} ${cause}`);
    }
    if (refusal) return new Problem(refusal.code as ProblemCode, refusal.message, refusal.suggestions);

    const target = headers.location === undefined ? undefined : URL.parse(headers.location, origin);
    const answered = `${origin} answered with ${target ? `a redirect to ${target.origin}` : `status ${status}`}.`;
    if (!target && status !== 401 && status !== 403) return new Problem('unavailable', answered);
    return new Problem(
      'signed_out',
      `${answered} Check --url. If a proxy there asks for sign-in, set HEADWATER_TOKEN to a token that it ` +
        'takes: Databricks Apps takes only an OAuth token, as `databricks auth token` gives.',
    );
  }

  /** Whether the server is there, and holds the store that the token is of. */
  isReachable(): Promise<boolean> {
    return this.send('../health', {}).then(
      (response) => Boolean(response.resume()),
      () => false,
    );
  }

  async ask<Name extends QuestionName>(name: Name, input: object): Promise<OutputOf<Name>> {
    return QUESTIONS[name].output.parse(await json(await this.question(name, input))) as OutputOf<Name>;
  }

  async operate<Name extends OperationName>(name: Name, input: object): Promise<OperationOutput<Name>> {
    const { method, output } = OPERATIONS[name];
    const body = { type: 'application/json', content: JSON.stringify(input) };
    const response = await (method === 'GET' ? this.question(name, input) : this.send(name, {}, body));
    return output.parse(await json(response)) as OperationOutput<Name>;
  }

  async check(input: object): Promise<Check> {
    const body = { type: 'application/json', content: JSON.stringify(input) };
    return CHECK.output.parse(await json(await this.question('check', {}, body)));
  }

  async *edges(input: object): AsyncIterable<Edge[]> {
    let page: Edge[] = [];
    let last = '';
    for await (const line of createInterface({ input: await this.question('edges', input) })) {
      last = line;
      if (
        line.startsWith('{') &&
        page.push(edge.parse(JSON.parse(line.replace(/,$/, '')))) === EDGES_PER_PAGE
      ) {
        yield page;
        page = [];
      }
    }
    if (!last.endsWith(']'))
      throw new Problem('unavailable', 'The server stopped before it had sent every edge.');
    yield page;
  }

  async *export(name: ExportName, input: object, format: ExportFormat): AsyncIterable<string> {
    const response = await this.send(name, { ...input, format });
    try {
      yield* response.setEncoding('utf8');
    } catch {
      throw new Problem('unavailable', 'The server stopped before it had sent the whole answer.');
    }
  }

  async import(files: string[], options: ImportOptions): Promise<ImportReport> {
    return (await this.offer('import', files, options)) as ImportReport;
  }

  async preview(files: string[], options: ImportOptions): Promise<ImportPreview> {
    return importPreview.parse(await this.offer('import-preview', files, options));
  }

  private async offer(
    route: string,
    files: string[],
    { asOf, hide, defaults = {}, progress }: ImportOptions,
  ): Promise<unknown> {
    const options = { as_of: timeOf(asOf), hide, ...flagsOf(defaults) };
    const post = async (query: object, body: Body): Promise<unknown> =>
      answerAfter(await this.send(route, query, { ...body, accept: JSON_LINES }), progress);
    if (this.options.sharesFiles) {
      const content = JSON.stringify({ paths: files.map((file) => path.resolve(file)), ...options });
      return post({}, { type: 'application/json', content });
    }
    const { create } = await import('tar');
    const { root } = path.parse(realPathOf(files[0]));
    const entries = files.map((file) => path.relative(root, realPathOf(file)));
    // A repository's history and packages would be sent only to be ignored.
    const filter = (entry: string): boolean => entries.includes(entry) || !isLitter(path.basename(entry));
    const content = create({ cwd: root, follow: true, portable: true, strict: true, filter }, entries);
    const body = { type: 'application/x-tar', content: content as unknown as NodeJS.ReadableStream };
    progress?.('Sending the files');
    return post({ path: entries, ...options }, body);
  }

  async sync({ from, to }: SyncOptions): Promise<SyncReport> {
    const range = { from: timeOf(from), to: timeOf(to) };
    return (await json(
      await this.send('sync', range, { type: 'application/json', content: '' }),
    )) as SyncReport;
  }
}
