import { mkdir, rm } from 'node:fs/promises';
import { z } from 'zod';
import { addTraffic, age } from '../ageing';
import type { Part } from '../bench';
import { callsAbout } from '../every-answer/calls';
import { preparedLakehouse, withPolicies, type Prepared } from '../every-answer/stores';
import { Canary } from '../load/canary';
import { timedPruning } from '../pruning';
import { duration, gigabytes, progress, whole, type Measure } from '../report';
import { withServer, type Server, type Started } from '../server';
import { inTurn, medianMs } from '../timing';
import { residentBytes } from './memory';

const VISIBLE_WITHIN = 5000;
const PUSHES = 5;
const SLOWEST_SHOWN = 4;
/** With the days that stay whole before it, this leaves about three weeks of the store to prune. */
const WINDOW = 330;

async function askAll(server: Server, { subjects }: Prepared, when: string): Promise<Measure> {
  const times = await inTurn(Object.entries(callsAbout(subjects)), async ([name, { input }]) => ({
    name,
    ms: (await server.ask(name, input, z.unknown())).ms,
  }));
  const slowest = times.toSorted((a, b) => b.ms - a.ms).slice(0, SLOWEST_SHOWN);
  return {
    measure: `Its ${times.length} answers, ${when}: median; the slowest`,
    result: `${duration(medianMs(times))}; ${slowest.map(({ name, ms }) => `\`${name}\` ${duration(ms)}`).join(', ')}`,
  };
}

async function serve(server: Server, { pid }: Started, prepared: Prepared): Promise<Measure[]> {
  const answers = [await askAll(server, prepared, 'at first'), await askAll(server, prepared, 'again')];
  const canary = new Canary(server);
  await canary.begin();
  const slowest = Math.max(...(await inTurn(Array.from({ length: PUSHES }), () => canary.next())));
  return [
    ...answers,
    await askAll(server, prepared, 'after a push'),
    {
      measure: `Until a pushed event is visible there: the slowest of ${PUSHES}`,
      result: duration(slowest),
      target: { text: duration(VISIBLE_WITHIN), met: slowest <= VISIBLE_WITHIN },
    },
    { measure: 'The peak memory of its server', result: gigabytes(await residentBytes(pid, 'VmHWM')) },
  ];
}

/** Every answer, a push and a pruning on a store with 400 days of writes, events and reads. */
export const history: Part = async (bench) => {
  const { scale } = bench.recipe;
  const folder = `${(await bench.store()).value}-history`;
  await mkdir(folder);
  const rows: Measure[] = [];
  const prepared = await preparedLakehouse(folder, bench, async (data, until) => {
    const { writes } = await age(data, scale, until);
    const { events, reads, bytes } = await addTraffic(data, scale, until);
    rows.push({
      measure: 'A store of 400 days',
      result: `${whole(writes)} writes, ${whole(events)} events, ${whole(reads)} reads; ${gigabytes(bytes)}`,
    });
  });
  progress('Aged the store');
  const { data } = prepared;
  const settings = await withPolicies(folder);
  rows.push(
    ...(await withServer(data, 'ready', (server, started) => serve(server, started, prepared), settings)),
    { measure: `Its \`prune\` to ${WINDOW + 1} days`, result: await timedPruning(data, WINDOW + 1) },
    { measure: 'Its `prune` of one more day', result: await timedPruning(data, WINDOW) },
  );
  await rm(folder, { recursive: true });
  return rows;
};
