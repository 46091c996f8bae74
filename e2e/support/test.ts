import { readFileSync } from 'node:fs';
import { test as base, expect, type Page } from '@playwright/test';
import { parse } from 'csv-parse/sync';
import { CASES } from './cases';
import { type Server, withServer } from './server';

const lasting = { scope: 'worker', timeout: 120_000 } as const;

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter */
export const test = base.extend<{ empty: Server }, { demo: string; cases: string }>({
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

  // In every test: no uncaught error, no script from a name, and no request that leaves the machine.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => {
      faults.push(`dialog ${dialog.message()}`);
      return dialog.dismiss();
    });
    page.on('request', (request) => {
      if (new URL(request.url()).hostname !== '127.0.0.1') faults.push(`request to ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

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

export async function exportedRows(page: Page) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export as CSV' }).click(),
  ]);
  return parse(readFileSync(await download.path()), { columns: true, bom: true }) as Record<string, string>[];
}
