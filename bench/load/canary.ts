import { setTimeout as sleep } from 'node:timers/promises';
import { traceOutput } from '@/lib/answers/shapes/trace';
import { runEvent } from '@/test/support/run-events';
import type { Server } from '../server';
import { OVERWRITE } from './day';

const COLUMNS = Array.from({ length: 20 }, (_, index) => `c${index}`);
const HALVES = ['pushed.canary.left', 'pushed.canary.right'];
const BOTH = 'pushed.canary.both';
const LOOK_EVERY = 100;
const GIVE_UP_AFTER = 120_000;

const sourceOf = (generation: number): string => `pushed.canary.source_${generation}`;

/**
 * Two tables that one event overwrites from a new source each time, and a column that both feed. Its trace shows
 * one source with all its columns, unless a batch is seen in part.
 */
export class Canary {
  private generation = 0;

  constructor(private readonly server: Server) {}

  private send(edges: string[], job: string): Promise<unknown> {
    const [{ event }] = runEvent(Date.now(), edges, { job, facets: OVERWRITE });
    return this.server.push(JSON.stringify(event));
  }

  async begin(): Promise<void> {
    await this.send(
      HALVES.flatMap((half) => COLUMNS.map((column) => `${half}#${column} -> ${BOTH}#all`)),
      'join',
    );
    await this.next();
  }

  /** The source that shows, if any does yet. */
  async look(): Promise<string | undefined> {
    // As a page asks. Without a limit it would be an export, and each look would write to the audit log.
    const query = { node: `${BOTH}.all`, direction: 'up', limit: '100' };
    const { nodes } = (await this.server.ask('trace', query, traceOutput)).value;
    const far = nodes.filter(({ depth }) => depth === 2);
    const sources = [...new Set(far.map(({ dataset }) => dataset))];
    if (this.generation > 1 && (sources.length !== 1 || far.length !== HALVES.length * COLUMNS.length))
      throw new Error(`A batch was seen in part: ${far.length} columns of ${sources.join(' and ')}.`);
    return sources[0];
  }

  /** Pushes the next event, and resolves to how long it took to show, from before it was sent. */
  async next(): Promise<number> {
    const source = sourceOf(++this.generation);
    const edges = HALVES.flatMap((half, side) =>
      COLUMNS.map((column) => `${source}#${column}_${side} -> ${half}#${column}`),
    );
    const start = performance.now();
    const shown = async (): Promise<number> => {
      while (performance.now() - start < GIVE_UP_AFTER) {
        await sleep(LOOK_EVERY);
        if ((await this.look()) === source) return performance.now() - start;
      }
      throw new Error(`A pushed event did not show in ${GIVE_UP_AFTER} ms.`);
    };
    return (await Promise.all([shown(), this.send(edges, 'canary')]))[0];
  }
}
