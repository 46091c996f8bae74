import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import { z } from 'zod';
import { traceOutput, type Trace } from '@/lib/answers/shapes/trace';
import { formatName } from '@/lib/model/names';
import { announcedServer } from '@/lib/server/setup/data-folder';
import { environment, HEADWATER, type Settings } from './command';
import type { Root } from './generate/lakehouse';
import { whileRunning } from './processes';
import { timed, type Timed } from './timing';

/** Of a core. */
const IDLE_SHARE = 0.1;

const health = z.object({ index: z.enum(['loading', 'ready', 'off']) });

/** A running `headwater serve`, over keep-alive HTTP. A time runs until the last byte of the answer. */
export class Server {
  private readonly agent = new http.Agent({ keepAlive: true });

  constructor(
    readonly url: string,
    private readonly data: string,
    private readonly cookie?: string,
  ) {}

  /** The same server, for someone who has signed in. */
  signedIn(cookie: string): Server {
    return new Server(this.url, this.data, cookie);
  }

  private async send(
    route: string,
    options: http.RequestOptions = {},
    body?: string,
  ): Promise<Timed<unknown>> {
    const { value, ms } = await timed(async () => {
      const headers = this.cookie ? { cookie: this.cookie } : {};
      const request = http.request(this.url + route, { headers, ...options, agent: this.agent }).end(body);
      const [response] = (await once(request, 'response')) as [http.IncomingMessage];
      return { status: response.statusCode, answer: await text(response) };
    });
    if (value.status !== 200) throw new Error(`${route} answered ${value.status}: ${value.answer}`);
    return { value: JSON.parse(value.answer), ms };
  }

  async ask<Shape extends z.ZodType>(
    answer: string,
    query: Record<string, string>,
    shape: Shape,
  ): Promise<Timed<z.infer<Shape>>> {
    const { value, ms } = await this.send(`/api/v1/${answer}?${new URLSearchParams(query)}`);
    return { value: shape.parse(value), ms };
  }

  trace(
    { dataset, column, direction }: Root,
    paging: { limit?: string } = { limit: '100' },
  ): Promise<Timed<Trace>> {
    return this.ask('trace', { node: formatName(dataset, column), direction, ...paging }, traceOutput);
  }

  async index(): Promise<z.infer<typeof health>['index']> {
    return health.parse((await this.send('/api/health')).value).index;
  }

  /** Waits out the chores of a server's first turn, which would otherwise be timed with its answers. */
  async settle(): Promise<void> {
    const headers = { authorization: `Bearer ${announcedServer(this.data)?.token}` };
    for (let before = -Infinity; ; await sleep(1000)) {
      const metrics = await (await fetch(`${this.url}/metrics`, { headers })).text();
      const used = z.coerce.number().parse(/process_cpu_seconds_total (\d\S*)/.exec(metrics)?.[1]);
      if (used - before < IDLE_SHARE) return;
      before = used;
    }
  }

  /** One OpenLineage event, or a list of them, as JSON. */
  push(events: string): Promise<Timed<unknown>> {
    const headers = { 'content-type': 'application/json' };
    return this.send('/api/v1/lineage', { method: 'POST', headers }, events);
  }

  /** What `headwater import` sends to a running server. It answers once the batch is visible. */
  import(folder: string): Promise<Timed<unknown>> {
    const token = announcedServer(this.data)?.token;
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    return this.send('/api/v1/import', { method: 'POST', headers }, JSON.stringify({ paths: [folder] }));
  }
}

export interface Started {
  pid: number;
  /** From starting the process until the index was ready, or known to be off. */
  ms: number;
}

export async function withServer<Result>(
  data: string,
  index: 'ready' | 'off',
  work: (server: Server, started: Started) => Promise<Result>,
  settings: Settings = {},
): Promise<Result> {
  const port = await getPort({ host: '127.0.0.1' });
  const server = new Server(`http://127.0.0.1:${port}`, data);
  const start = performance.now();
  const child = spawn(process.execPath, [HEADWATER, 'serve', '--port', String(port), '--data', data], {
    env: environment({ HEADWATER_INDEX: index === 'off' ? 'off' : 'on', ...settings }),
  });
  return whileRunning(
    child,
    async () => {
      const state = await server.index();
      if (state !== index) throw new Error(`The index is ${state}, not ${index}.`);
    },
    async (pid) => {
      const ms = performance.now() - start;
      await server.settle();
      return work(server, { pid, ms });
    },
  );
}
