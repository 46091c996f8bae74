import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Viewer } from '@/lib/access/viewer';
import type { Lane, Place } from './lane';
import type { LaneName } from './limits';

const SANE_ID = /^[\w.:-]{1,128}$/;

const current = new AsyncLocalStorage<Visit>();
/** A connection is answered one request at a time. */
const bySocket = new WeakMap<Socket, Visit>();

/** One request, from its arrival until its work has ended and its answer has gone. */
export class Visit {
  readonly id: string;
  /** Of a closed set, so that it holds nobody's text. */
  route = 'unknown';
  /** The code of the error that it was answered with. */
  problem: string | undefined;
  /** Lines of progress have gone out, and the answer is to follow them. */
  tellsProgress = false;
  /** Aborted if the caller goes before the answer has. */
  readonly gone: AbortSignal;
  private caller: string;
  private hasQueued = false;
  private isOver = false;
  private readonly closed: Promise<void>;
  private readonly places: Place[] = [];

  constructor(
    readonly request: IncomingMessage,
    readonly response: ServerResponse,
    private readonly lanes: Record<LaneName, Lane>,
  ) {
    const given = request.headers['x-request-id'];
    this.id = typeof given === 'string' && SANE_ID.test(given) ? given : randomUUID();
    response.setHeader('x-request-id', this.id);
    this.caller = `address ${request.socket.remoteAddress}`;
    const gone = new AbortController();
    this.gone = gone.signal;
    this.closed = new Promise((resolve) =>
      response.once('close', () => {
        if (!response.writableFinished) gone.abort();
        resolve();
      }),
    );
    bySocket.set(request.socket, this);
  }

  /** Work that a request began may outlive it, and is then no longer that request's. */
  static current(): Visit | undefined {
    return current.getStore()?.unlessOver();
  }

  static on(socket: Socket): Visit | undefined {
    return bySocket.get(socket)?.unlessOver();
  }

  /** Whether it counts against some caller's share. */
  get isCounted(): boolean {
    return this.hasQueued;
  }

  identify({ proof, name }: Viewer): void {
    this.caller = `${proof} ${name}`;
  }

  /** The place is held until the visit is over. */
  async enter(lane: LaneName, weight = 1): Promise<Place> {
    this.hasQueued = true;
    const place = await this.lanes[lane].enter(this.caller, weight, this.gone);
    this.places.push(place);
    return place;
  }

  /** Hanging up frees no place while the work goes on, and neither does an answer that is left unread. */
  async run(work: () => Promise<void>): Promise<void> {
    try {
      await current.run(this, work);
      await this.closed;
    } finally {
      this.isOver = true;
      for (const place of this.places) place.keep(0);
    }
  }

  private unlessOver(): Visit | undefined {
    return this.isOver ? undefined : this;
  }
}
