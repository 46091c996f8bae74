import type { IncomingMessage, ServerResponse } from 'node:http';
import { Lane } from './lane';
import { LANES, type LaneName } from './limits';
import { Visit } from './visit';

/** As nginx counts a caller who left before the answer. */
const CALLER_LEFT = 499;

export interface FinishedRequest {
  request_id: string;
  method: string;
  /** A route's name, or `health`, `ready`, `openapi.json`, `mcp`, `auth`, `page`, `asset` or `unknown`. */
  route: string;
  status: number;
  /** The code of the error that it was answered with. */
  problem?: string;
  ms: number;
}

/** The requests that a server has in hand. */
export class Traffic {
  private readonly visits = new Set<Promise<void>>();
  private readonly listeners: ((request: FinishedRequest) => void)[] = [];
  private readonly lanes = Object.fromEntries(
    Object.entries(LANES).map(([name, limits]) => [name, new Lane(limits)]),
  ) as Record<LaneName, Lane>;

  get inHand(): number {
    return this.visits.size;
  }

  onFinished(listener: (request: FinishedRequest) => void): void {
    this.listeners.push(listener);
  }

  /** `answer` deals with its own failures. */
  take(request: IncomingMessage, response: ServerResponse, answer: (visit: Visit) => Promise<void>): void {
    const startedAt = performance.now();
    const visit = new Visit(request, response, this.lanes);
    const over = visit
      .run(() => answer(visit))
      .finally(() => {
        this.visits.delete(over);
        const finished = {
          request_id: visit.id,
          method: request.method ?? '',
          route: visit.route,
          status: visit.gone.aborted && response.statusCode < 400 ? CALLER_LEFT : response.statusCode,
          problem: visit.problem,
          ms: Math.round((performance.now() - startedAt) * 10) / 10,
        };
        for (const listener of this.listeners) listener(finished);
      });
    this.visits.add(over);
  }

  /** Resolves once those that are in hand now are over. */
  async finished(): Promise<void> {
    await Promise.allSettled(this.visits);
  }
}
