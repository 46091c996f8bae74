import { mkdir, rm } from 'node:fs/promises';
import { chromium } from '@playwright/test';
import { z } from 'zod';
import { FOUND_SOMETHING } from '@/cli/common/output';
import { chromiumLaunchOptions } from '@/e2e/browser';
import type { Part } from '../bench';
import { headwater, type Settings } from '../command';
import { argumentsOf, callsAbout, type Call } from '../every-answer/calls';
import { preparedDemo, preparedLakehouse, withPolicies, type Prepared } from '../every-answer/stores';
import { duration, progress, whole, type Measure } from '../report';
import { withServer, type Server } from '../server';
import { inTurn, medianMs, timed } from '../timing';
import { visit, type Visit } from '../visit';

const TURNS = 3;
const ALLOWED = 2;

interface Times {
  first: number;
  warm: number;
  command?: { ms: number; version: number };
  page: number;
}

type Named = [name: string, call: Call];

function run(args: string[]): Promise<{ ms: number }> {
  return timed(() =>
    headwater(args).catch((error: { code?: number; stdout: string }) => {
      if (error.code !== FOUND_SOMETHING || error.stdout === '') throw error;
    }),
  );
}

/** The three take turns, so that a busy moment falls on all of them. */
async function warmTimes(
  server: Server,
  data: string,
  [name, { input, command }]: Named,
): Promise<Pick<Times, 'warm' | 'command'>> {
  const [requests, commands, versions]: { ms: number }[][] = [[], [], []];
  for (let turn = 0; turn < TURNS; turn++) {
    requests.push(await server.ask(name, input, z.unknown()));
    if (command === undefined) continue;
    commands.push(await run([...argumentsOf(command, input), '--data', data]));
    versions.push(await run(['--version']));
  }
  const ofCommand =
    command === undefined ? undefined : { ms: medianMs(commands), version: medianMs(versions) };
  return { warm: medianMs(requests), command: ofCommand };
}

async function pageTimes(server: Server, calls: Named[]): Promise<number[]> {
  const browser = await chromium.launch(chromiumLaunchOptions());
  const visits = new Map<string, Visit>();
  return inTurn(calls, async ([name, { page, typed }]) => {
    const key = `${page} ${typed}`;
    const visited = visits.get(key) ?? (await visit(browser, server.url + page, typed));
    visits.set(key, visited);
    if (!visited.asked.has(name)) throw new Error(`${page} did not ask for ${name}.`);
    return visited.ms;
  }).finally(() => browser.close());
}

function timeEvery({ data, subjects }: Prepared, settings: Settings): Promise<Map<string, Times>> {
  progress(`Asking about ${subjects.column}`);
  const calls = Object.entries(callsAbout(subjects));
  async function timeAll(server: Server): Promise<Map<string, Times>> {
    const firsts = await inTurn(calls, ([name, { input }]) => server.ask(name, input, z.unknown()));
    const warm = await inTurn(calls, (call) => warmTimes(server, data, call));
    const pages = await pageTimes(server, calls);
    return new Map(calls.map(([name], at) => [name, { first: firsts[at].ms, ...warm[at], page: pages[at] }]));
  }
  return withServer(data, 'ready', timeAll, settings);
}

function rowOf(name: string, stores: Times[]): Measure {
  const figures = ({ first, warm, command, page }: Times): string =>
    [first, warm, command?.ms, page].map((ms) => (ms === undefined ? '–' : whole(ms))).join(' / ');
  const ratios = stores.flatMap(({ warm, command }) =>
    command ? (command.ms - warm) / command.version : [],
  );
  const row = { measure: `\`${name}\``, result: stores.map(figures).join('; ') };
  if (ratios.length === 0) return row;
  return {
    ...row,
    result: `${row.result}; ${ratios.map((ratio) => `${ratio.toFixed(2)}×`).join(' and ')}`,
    target: { text: `under ${ALLOWED}×`, met: Math.max(...ratios) < ALLOWED },
  };
}

/** Every question through the API, its command and its page, on the demo and on the lakehouse. */
export const everyAnswer: Part = async (bench) => {
  const folder = `${(await bench.store()).value}-every-answer`;
  await mkdir(folder);
  const settings = await withPolicies(folder);
  const demo = await timeEvery(await preparedDemo(folder), settings);
  const lakehouse = await timeEvery(await preparedLakehouse(folder, bench), settings);
  await rm(folder, { recursive: true });
  const versions = [...demo.values()].flatMap(({ command }) => (command ? { ms: command.version } : []));
  return [
    { measure: '`headwater --version`: median', result: duration(medianMs(versions)) },
    {
      measure: 'Each answer in ms: the first request / a later one / its command / its page',
      result: 'The demo; the lakehouse; on each, the command less the request, against `--version`',
    },
    ...[...demo.keys()].map((name) =>
      rowOf(
        name,
        [demo, lakehouse].flatMap((times) => times.get(name) ?? []),
      ),
    ),
  ];
};
