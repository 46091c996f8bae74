import { chromium } from '@playwright/test';
import { chromiumLaunchOptions } from '@/e2e/browser';
import { formatName } from '@/lib/model/names';
import { EXPORT_FORMATS } from '@/lib/server/exports/export-format';
import type { Part } from '../bench';
import { exported } from '../exported';
import { duration, type Measure } from '../report';
import { withServer } from '../server';
import { inTurn, medianMs } from '../timing';

const VISITS = 5;
const READABLE_MS = 1000;
const LONGEST_TASK_MS = 200;
/** A slow reader takes nothing for this long after the first piece, and then the rest. */
const STALL_MS = 20_000;

/** In the page: when the answer, the list and the picture were first all there, and the longest task. */
const WATCH = `
  window.longest = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) window.longest = Math.max(window.longest, duration);
  }).observe({ type: 'longtask' });
  const parts = ['[aria-label=Answer]', '[role=option]', '[data-mark]'];
  window.readable = new Promise(function check(resolve) {
    if (parts.every((part) => document.querySelector(part))) resolve(performance.now());
    else requestAnimationFrame(() => check(resolve));
  });`;

/** Each visit has an empty browser cache, and scrolls to the end of the list and selects there. */
async function page(url: string): Promise<Measure[]> {
  const browser = await chromium.launch(chromiumLaunchOptions());
  const visits = await inTurn(Array.from({ length: VISITS + 1 }), async () => {
    const tab = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await tab.addInitScript(WATCH);
    await tab.goto(url);
    const ms = Number(await tab.evaluate('readable'));
    await tab.getByRole('listbox').press('End');
    await tab.getByRole('option', { name: 'Loading' }).first().waitFor({ state: 'detached' });
    await tab.locator('[role=option]:last-child:not([aria-label=Loading])').click();
    await tab.getByRole('list', { name: 'Path' }).waitFor();
    const longest = Number(await tab.evaluate('longest'));
    await tab.close();
    return { ms, longest };
  }).finally(() => browser.close());
  const [first, ...later] = visits;
  const longest = Math.max(...visits.map((visit) => visit.longest));
  return [
    {
      measure: `The hub's impact page, until its answer, list and picture show: median of ${VISITS}`,
      result: `${duration(medianMs(later))}; the server's first, ${duration(first.ms)}`,
      target: { text: duration(READABLE_MS), met: medianMs(later) <= READABLE_MS },
    },
    {
      measure: 'Its longest main-thread task, through loading, scrolling and selecting',
      result: longest === 0 ? 'under 50 ms' : duration(longest),
      target: { text: duration(LONGEST_TASK_MS), met: longest <= LONGEST_TASK_MS },
    },
  ];
}

/** Needs Linux, for the server's memory. */
export const impactPage: Part = async ({ lakehouse: { hub }, store }) =>
  withServer((await store()).value, 'ready', async ({ url }, { pid }) => {
    const query = new URLSearchParams({ node: formatName(hub.dataset, hub.column) });
    const whole = `${url}/api/v1/impact?${query}`;
    return [
      ...(await page(`${url}/impact?${query}`)),
      await exported(
        `${whole}&paths=true`,
        pid,
        `The hub's whole impact as json with every path, to a reader that stalls for ${duration(STALL_MS)}`,
        STALL_MS,
      ),
      ...(await inTurn(EXPORT_FORMATS, (format) =>
        exported(`${whole}&format=${format}`, pid, `The hub's whole impact as ${format}`),
      )),
    ];
  });
