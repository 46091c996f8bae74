import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { explore, explorer, test } from './support/test';

async function expectAccessible(page: Page) {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(
    violations.map(({ id, nodes }) => [id, nodes.slice(0, 3).map((node) => node.html + node.failureSummary)]),
  ).toEqual([]);
}

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing on any page in the ${colorScheme} theme`, async ({ page, demo }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(demo);
    await expect(page.locator('html')).toHaveClass(colorScheme);
    await expectAccessible(page);

    await page.getByRole('link', { name: 'Reconcile payments' }).click();
    await expect(page.getByRole('region', { name: 'Runs' })).toBeVisible();
    await expectAccessible(page);

    await page.getByRole('region', { name: 'Writes' }).getByRole('link').first().click();
    await expect(page.getByRole('region', { name: 'Columns' })).toBeVisible();
    await expectAccessible(page);

    const node = 'billing.gold.mrr_by_customer.mrr_usd';
    await explore(page, demo, { node, selected: node, depth: '2' });
    await expect(explorer(page).cards.first()).toBeVisible();
    await expectAccessible(page);

    await page.keyboard.press('ControlOrMeta+k');
    await expect(page.getByRole('dialog').getByRole('option').first()).toBeVisible();
    await expectAccessible(page);
  });
}
