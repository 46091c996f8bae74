import { cp } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { traceOutput } from '@/lib/answers/shapes/trace';
import { DAY, MINUTE } from '@/lib/model/time';
import { storeFile } from '@/lib/server/setup/data-folder';
import type { Part } from '../bench';
import { select, withDuckDb } from '../duckdb';
import { Canary } from '../load/canary';
import { Day } from '../load/day';
import { browse, READERS, warmUp, type Answered } from '../load/readers';
import { Random } from '../random';
import { duration, gigabytes, progress, times, whole } from '../report';
import { withServer, type Server } from '../server';
import { percentile, timed } from '../timing';
import { warmUpRoots } from '../walks';
import { residentBytes } from './memory';

/** At full size. */
const DAY_ARRIVES_IN = 10 * MINUTE;
const QUIET_FOR = MINUTE;
const EVENTS_A_REQUEST = 100;
const CANARY_PAUSE = 1000;
const ALLOWED_RATIO = 3;
const VISIBLE_WITHIN = 5000;

/** At a steady rate, whether or not earlier requests have been answered. */
async function push(server: Server, day: Day, within: number): Promise<void> {
  const { arrivals } = day;
  const start = performance.now();
  const sent: Promise<unknown>[] = [];
  for (let next = 0; next < arrivals.length; next += EVENTS_A_REQUEST) {
    await sleep(start + (within * next) / arrivals.length - performance.now());
    const events = arrivals.slice(next, next + EVENTS_A_REQUEST).map((event) => day.textOf(event));
    sent.push(server.push(`[${events.join()}]`));
    sent.at(-1)?.catch(() => undefined);
  }
  await Promise.all(sent);
}

async function watch(canary: Canary, stop: AbortSignal): Promise<number[]> {
  const delays: number[] = [];
  while (!stop.aborted) delays.push((await Promise.all([canary.next(), sleep(CANARY_PAUSE)]))[0]);
  return delays;
}

async function checkOutcomes(server: Server, day: Day): Promise<void> {
  for (const { column, source } of day.outcomes()) {
    const query = { node: column, direction: 'up', depth: '1' };
    const { nodes } = (await server.ask('trace', query, traceOutput)).value;
    if (nodes.length !== 1 || nodes[0].dataset !== source.dataset || nodes[0].column !== source.column)
      throw new Error(`${column} does not come from the source of its last run alone.`);
  }
}

async function checkNoneLost(data: string, day: Day): Promise<void> {
  const query = `SELECT count(DISTINCT (run_id, event_type)) AS events FROM run_event WHERE process LIKE '%/job-%'`;
  const [{ events }] = await withDuckDb(storeFile(data), (db) =>
    select(db, query, z.object({ events: z.coerce.number() })),
  );
  if (events !== day.distinct) throw new Error(`${events} of ${day.distinct} events are stored.`);
}

function at(percent: number, answered: Answered[]): number {
  return percentile(
    answered.map(({ ms }) => ms),
    percent,
  );
}

/** Readers alone, and then the same readers while a day's events are pushed. Any error fails the run. */
export const load: Part = async ({ lakehouse, recipe: { seed, scale }, store }) => {
  const original = (await store()).value;
  const data = `${original}-load`;
  await cp(original, data, { recursive: true });
  const day = new Day(lakehouse, scale, Date.now() - DAY - MINUTE, new Random(seed));
  const measures = await withServer(data, 'ready', async (server, { pid }) => {
    const canary = new Canary(server);
    await canary.begin();
    await warmUp(server, warmUpRoots(lakehouse, 20));
    const quiet = await browse(server, lakehouse.roots, seed, AbortSignal.timeout(QUIET_FOR));
    progress('Pushing a day of events');

    const pushed = new AbortController();
    const [busy, delays, { ms }] = await Promise.all([
      browse(server, lakehouse.roots, seed, pushed.signal),
      watch(canary, pushed.signal),
      timed(() => push(server, day, DAY_ARRIVES_IN * scale)).finally(() => pushed.abort()),
    ]).finally(() => pushed.abort());
    await canary.next();
    await checkOutcomes(server, day);

    const [ratio, slowest] = [at(95, busy) / at(95, quiet), Math.max(...delays)];
    return [
      {
        measure:
          `${READERS} readers' p95 while ${whole(day.distinct)} events are pushed in ${duration(ms)} ` +
          `(${whole(day.arrivals.length)} with repeats), against the same readers alone`,
        result: `${times(ratio)}: ${duration(at(95, busy))} against ${duration(at(95, quiet))}`,
        target: { text: `within ${ALLOWED_RATIO}×`, met: ratio <= ALLOWED_RATIO },
      },
      {
        measure: `Their median, over ${whole(busy.length)} and ${whole(quiet.length)} requests`,
        result: `${duration(at(50, busy))} against ${duration(at(50, quiet))}`,
      },
      {
        measure: `From sending an event meanwhile until a trace shows it: slowest of ${delays.length}`,
        result: `${duration(slowest)}; median ${duration(percentile(delays, 50))}`,
        target: { text: duration(VISIBLE_WITHIN), met: slowest <= VISIBLE_WITHIN },
      },
      { measure: "The server's peak memory meanwhile", result: gigabytes(await residentBytes(pid, 'VmHWM')) },
    ];
  });
  await checkNoneLost(data, day);
  return measures;
};
