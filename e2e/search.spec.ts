import { expect } from '@playwright/test';
import { expectAccessible, expectParameters, test } from './support/test';

test('the palette finds texts and answers questions, by keyboard', async ({ page, demo }) => {
  await page.goto(`${demo}/dataset?node=billing.gold.arr`);
  await expect(page.getByRole('heading', { name: 'arr', exact: true })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  const palette = page.getByRole('dialog');
  const [box, best] = [palette.getByRole('combobox'), palette.getByRole('option').first()];
  await expect(best).toContainText('What feeds');

  await box.fill('class.email');
  await expect(best).toContainText('Tag: class.email');
  await box.fill('who won the cup?');
  await expect(palette.getByRole('group', { name: 'Try asking' })).toBeVisible();
  await box.fill('what feeds it?');
  await expect(best).toContainText(/upstream of billing.gold.arr.*\d+ datasets/);
  await expectAccessible(page);

  // Before the list has caught up with the text.
  await box.fill('what breaks if I drop it?');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/impact\?/);
  await expectParameters(page, { node: 'billing.gold.arr', change: 'drop' });
});
