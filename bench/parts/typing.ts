import { cpSync, mkdtempSync } from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { chromiumLaunchOptions } from '@/e2e/browser';
import { searchOutput } from '@/lib/answers/shapes/search';
import { placeOf } from '@/lib/model/names';
import type { Part } from '../bench';
import { headwater } from '../command';
import { type Described, writeDescriptions } from '../described';
import type { Lakehouse } from '../generate/lakehouse';
import { duration, type Measure, whole } from '../report';
import { type Server, withServer } from '../server';
import { inTurn, medianMs, percentile } from '../timing';

const TARGET_MS = 100;
const QUERIES_OF_A_KIND = 10;

/** In the page: from the last change of the text until the results that it asked for are drawn. */
const WATCH = `
  addEventListener('input', () => {
    const typedAt = performance.now();
    window.drawn = new Promise((resolve) => new MutationObserver((_, observer) => {
      if (!document.querySelector('[role=option]') || document.querySelector('[role=listbox][aria-busy=true]')) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - typedAt));
    }).observe(document.body, { subtree: true, childList: true, attributes: true }));
  }, true);`;

function queriesOf({ roots }: Lakehouse, { samples }: Described): Record<string, string[]> {
  const some = roots.slice(0, QUERIES_OF_A_KIND);
  const prose = samples.slice(0, QUERIES_OF_A_KIND).map((comment) => comment.split(' '));
  return {
    names: some.map(({ dataset, column }, place) =>
      place % 2 ? column : `${placeOf(dataset).label} ${column}`,
    ),
    comments: prose.map((words) => [words[1], ...words.slice(-3, -1)].join(' ')),
    'expressions, tags and owners': [
      'sha2(upper(trim',
      'coalesce null',
      'class.kind_1',
      'domain=',
      'owners',
    ].map((words, place) => (place % 2 ? words : `${words} ${some[place].column.slice(0, 4)}`)),
    'names with a typo': some.map(({ column }) => column.slice(0, 2) + column.slice(3)),
  };
}

const prefixesOf = (text: string): string[] => Array.from(text, (_, length) => text.slice(0, length + 1));

function spread(runs: { ms: number }[]): { p95: number; result: string } {
  const [p95, slowest] = [95, 100].map((percent) =>
    percentile(
      runs.map(({ ms }) => ms),
      percent,
    ),
  );
  return {
    p95,
    result: `p95 ${duration(p95)}; median ${duration(medianMs(runs))}; slowest ${duration(slowest)}`,
  };
}

async function overHttp(server: Server, what: string, prefixes: string[]): Promise<Measure> {
  const runs = await inTurn(prefixes, (q) => server.ask('search', { q, limit: '30' }, searchOutput));
  const fruitless = runs.filter(({ value }) => value.results.length === 0).length;
  if (fruitless > runs.length / 2) throw new Error(`Most searches for ${what} found nothing.`);
  const { p95, result } = spread(runs);
  return {
    measure: `Search as one types ${what}: ${runs.length} prefixes, of which ${fruitless} find nothing`,
    result,
    target: { text: `p95 ${duration(TARGET_MS)}`, met: p95 <= TARGET_MS },
  };
}

async function inBrowser(url: string, queries: string[]): Promise<Measure> {
  const browser = await chromium.launch(chromiumLaunchOptions());
  try {
    const tab = await browser.newPage();
    await tab.addInitScript(WATCH);
    await tab.goto(url);
    const runs = await inTurn(queries, async (text) => {
      await tab.getByRole('combobox').fill(text);
      return { ms: Number(await tab.evaluate('drawn')) };
    });
    return {
      measure: `From a keystroke to its results in Chromium: ${runs.length} texts`,
      result: spread(runs).result,
    };
  } finally {
    await browser.close();
  }
}

export const typing: Part = async ({ lakehouse, store }) => {
  const { value: imported } = await store();
  const scratch = mkdtempSync(`${imported}-typing-`);
  const [data, files] = [path.join(scratch, 'store'), path.join(scratch, 'described')];
  cpSync(imported, data, { recursive: true });
  const described = await writeDescriptions(lakehouse, files);
  await headwater(['import', files, lakehouse.tags, '--data', data]);

  const queries = queriesOf(lakehouse, described);
  return withServer(data, 'ready', async (server) => [
    {
      measure: 'Texts that are searched beside the names',
      result: `${whole(described.comments)} comments on columns, ${whole(described.expressions)} expressions`,
    },
    await overHttp(server, 'one letter', [...'abcdefghijklmnopqrstuvwxyz']),
    ...(await inTurn(Object.entries(queries), ([what, texts]) =>
      overHttp(server, what, texts.flatMap(prefixesOf)),
    )),
    await inBrowser(server.url, [...new Set([...queries.names, ...queries.comments])]),
  ]);
};
