import { expect } from '@playwright/test';
import { withServer } from './support/server';
import { expectAccessible, test } from './support/test';

test("the demo's incident is one page and its leak a ticket, and the keyboard silences one", ({ page }) =>
  withServer('demo', async ({ url }) => {
    await page.request.post(`${url}/api/v1/check-alerts`, { data: {} });
    await page.goto(url);
    // The box takes the focus when it comes.
    await expect(page.getByRole('combobox')).toBeFocused();
    await page.getByRole('link', { name: /alerts are firing/ }).press('Enter');
    const alerts = page.getByRole('region', { name: 'Alerts', exact: true }).locator('details');
    await expect(alerts.filter({ hasText: 'example-partner-share' }).first()).toContainText(
      'Policy violation',
    );
    const incident = alerts.filter({ hasText: 'stripe_invoice_lines.amount_cents' });
    await incident.locator('summary').press('Enter');
    await expect(incident).toContainText(/page.*Breaking schema change.*revenue_daily/);
    await expectAccessible(page);

    await incident.getByRole('button', { name: 'Silence' }).press('Enter');
    await page.getByLabel('Reason').fill('Stripe sends text until Monday');
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Done' }).press('Enter');
    await expect(incident.locator('summary')).toContainText('silenced');

    await page.getByRole('button', { name: /^End the silence on billing/ }).press('Enter');
    await expect(page.getByRole('button', { name: 'New silence' })).toBeFocused();
    await expect(incident.locator('summary')).not.toContainText('silenced');
  }));
