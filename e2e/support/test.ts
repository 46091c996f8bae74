import { readFileSync } from 'node:fs';
import { test as base, expect, type Page } from '@playwright/test';
import { parse } from 'csv-parse/sync';
import { axeViolations } from './axe';
import { startBystander } from './bystander';
import { CASES } from './cases';
import { type Server, withServer } from './server';
import { watch } from './watch';

interface Fixtures {
  empty: Server;
  bystander: Awaited<ReturnType<typeof startBystander>>;
  /** Any that is left at the end fails the test. */
  faults: string[];
}

export const lasting = { scope: 'worker', timeout: 240_000 } as const;

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter */
export const test = base.extend<Fixtures, { demo: string; cases: string }>({
  demo: [({}, use) => withServer('demo', ({ url }) => use(url)), lasting],
  cases: [
    ({}, use) =>
      withServer('serve', async ({ url, importRows }) => {
        await importRows(CASES);
        await use(url);
      }),
    lasting,
  ],
  empty: ({}, use) => withServer('serve', use),

  bystander: async ({}, use) => {
    const bystander = await startBystander();
    await use(bystander);
    await bystander.stop();
  },
  faults: [
    async ({ context }, use) => {
      const faults = await watch(context);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export async function expectSettled(page: Page) {
  // Until the page has started, nothing is loading either.
  await expect(page.locator('main')).toBeAttached();
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
}

export async function expectAccessible(page: Page) {
  await expectSettled(page);
  expect(await axeViolations(page)).toEqual([]);
}

export function explore(page: Page, server: string, parameters: Record<string, string>) {
  return page.goto(`${server}/explore?${new URLSearchParams(parameters)}`);
}

export function explorer(page: Page) {
  const graph = page.getByRole('region', { name: 'Graph' });
  return {
    graph,
    answer: page.getByRole('region', { name: 'Answer' }),
    panel: page.getByRole('complementary', { name: 'Details' }),
    list: page.getByRole('listbox'),
    rows: page.getByRole('listbox').getByRole('option'),
    cards: graph.getByRole('group'),
    card: (name: string) => graph.getByRole('group', { name, exact: true }),
    groups: graph.getByRole('button', { name: /^Open / }),
  };
}

/** Waits for the URL to hold these parameters, and none of those given as null. */
export function expectParameters(page: Page, expected: Record<string, string | null>) {
  const actual = () =>
    Object.fromEntries(Object.keys(expected).map((key) => [key, new URL(page.url()).searchParams.get(key)]));
  return expect.poll(actual).toEqual(expected);
}

/** Waits for the list to hold exactly these rows, as a screen reader names them. */
export function expectRows(page: Page, names: string[]) {
  const actual = () => explorer(page).rows.evaluateAll((rows) => rows.map((row) => row.ariaLabel));
  return expect.poll(actual).toEqual(names);
}

export async function copy(page: Page, item: string) {
  await page.getByRole('button', { name: /^Cop(y|ied)$/ }).click();
  await page.getByRole('menuitem', { name: item }).click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function exportedRows(page: Page, link = page.getByRole('link', { name: 'Export as CSV' })) {
  const [download] = await Promise.all([page.waitForEvent('download'), link.press('Enter')]);
  return parse(readFileSync(await download.path()), { columns: true, bom: true }) as Record<string, string>[];
}
