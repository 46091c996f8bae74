import { cp } from 'node:fs/promises';
import { chromium } from '@playwright/test';
import { ALL_PAGES } from '@/components/ui/pages';
import { chromiumLaunchOptions } from '@/e2e/browser';
import { traceOutput } from '@/lib/answers/shapes/trace';
import { formatName } from '@/lib/model/names';
import type { Part } from '../bench';
import { duration, gigabytes, progress } from '../report';
import { withServer } from '../server';
import { inTurn } from '../timing';
import { visit } from '../visit';
import { residentBytes } from './memory';

const TAKES_A_COLUMN = ['/explore', '/impact', '/cause', '/provenance'];

/** Opens every page on a server whose index does not fit its budget. */
export const overBudget: Part = async ({ lakehouse, store }) => {
  const original = (await store()).value;
  const data = `${original}-over-budget`;
  await cp(original, data, { recursive: true });
  const { hub, roots } = lakehouse;
  const about = (node: string): string => `?${new URLSearchParams({ node })}`;
  const settings = { HEADWATER_INDEX: 'on', HEADWATER_INDEX_MB: '1' };
  return withServer(
    data,
    'off',
    async (server, { pid }) => {
      await server.import(lakehouse.tags);
      const { processes } = (await server.ask('trace', { node: hub.dataset, limit: '1' }, traceOutput)).value;
      const pages = ALL_PAGES.map(([path]): [string, string] => [
        path,
        TAKES_A_COLUMN.includes(path) ? about(formatName(roots[0].dataset, roots[0].column)) : '',
      ]);
      const ofHub = about(formatName(hub.dataset, hub.column));
      const all = [
        ...pages.map(([path, query]) => [`\`${path}\``, path + query]),
        ['`/dataset`', `/dataset${about(hub.dataset)}`],
        ['`/process`', `/process${about(processes[0].name)}`],
        ["the hub's `/explore`", `/explore${ofHub}`],
        ["the hub's `/impact`", `/impact${ofHub}`],
      ];
      const browser = await chromium.launch(chromiumLaunchOptions());
      const visits = await inTurn(all, async ([label, address]) => {
        progress(`Opening ${address}`);
        return `${label} ${duration((await visit(browser, server.url + address)).ms)}`;
      }).finally(() => browser.close());
      return [
        {
          measure: "With the index over its budget, each page's first visit until its last answer is shown",
          result: visits.join(', '),
        },
        {
          measure: "The server's peak memory meanwhile",
          result: gigabytes(await residentBytes(pid, 'VmHWM')),
        },
      ];
    },
    settings,
  );
};
