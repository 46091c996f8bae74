import { expect } from '@playwright/test';
import { expectAccessible, test } from './support/test';

const csv = (row: string) => ({
  name: 'edges é.csv',
  mimeType: 'text/csv',
  buffer: Buffer.from(`source_dataset,source_column,target_dataset,target_column\n${row}\n`),
});

test('a file is previewed and imported, and a feature is declared and undone', async ({ page, empty }) => {
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  await page.setViewportSize({ width: 1024, height: 768 });
  await page.goto(empty.url);
  await page.getByRole('link', { name: 'Upload files' }).press('Enter');
  await page.getByLabel('Choose files').setInputFiles(csv('orders,id,farm.raw.orders,id'));
  await expect(page.getByRole('main').getByRole('alert')).toContainText(
    'edges é.csv: line 2: source_dataset "orders"',
  );
  await page.getByLabel('Choose files').setInputFiles(csv('kafka://bus/orders,id,farm.raw.orders,id'));
  await expect(page.locator(':focus')).toContainText('1 file would give 1 edge among 2 datasets');
  expect(await (await page.request.get(`${empty.url}/api/v1/edges`)).json()).toEqual([]);
  await expectAccessible(page);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(page.locator(':focus')).toContainText('Imported 1 file.');
  await expect(page.getByRole('region', { name: 'Open in the graph' }).getByRole('link')).toHaveCount(2);
  expect(await page.getByRole('banner').evaluate((bar) => bar.scrollWidth - bar.clientWidth)).toBe(0);

  await page.getByRole('link', { name: 'Declared' }).press('Enter');
  await page.getByRole('link', { name: 'Declare lineage' }).press('Enter');
  await page.getByRole('combobox', { name: /^Source/ }).fill('farm.raw.orders');
  await page.getByRole('combobox', { name: /^Target/ }).fill('model://risk/churn');
  await button('Add all (1)').press('Enter');
  await page.getByRole('textbox', { name: /^Reason/ }).fill('<b>A feature</b>');
  await expectAccessible(page);
  await button('Declare').press('Enter');
  const edges = page.getByRole('region', { name: 'Edges' });
  await expect(edges).toContainText(/farm.raw.orders.id.*model:\/\/risk\/churn/);
  await button('Undo the last change').press('Enter');
  await expect(edges).toContainText('None hold');
  await expect(page.getByRole('region', { name: 'History' }).getByRole('listitem')).toContainText([
    'Undone',
    '<b>A feature</b>',
  ]);
  await expectAccessible(page);
});
