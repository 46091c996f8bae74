import { expect } from '@playwright/test';
import { expectAccessible, explore, explorer, test } from './support/test';

const OUTSIDE = 'oracle://ORCL/CRM.CUSTOMERS';

test('a steward merges a suggested match, walks across it, and undoes it', async ({ page, empty }) => {
  const edge = (
    source_dataset: string,
    source_column: string,
    target_dataset: string,
    target_column: string,
  ) => ({ source_dataset, source_column, target_dataset, target_column });
  await empty.importRows({
    edges: [
      edge('farm.raw.forms', 'town', 'farm.crm.customers', 'home_town'),
      edge(OUTSIDE, 'HomeTown', 'powerbi://Sales/People', 'Town'),
    ],
  });
  const dialog = page.getByRole('dialog');
  const confirm = async (button: string) => {
    await dialog.getByRole('textbox', { name: /^Reason/ }).fill('Checked');
    await dialog.getByRole('button', { name: button }).press('Enter');
    await dialog.getByRole('button', { name: 'Done' }).press('Enter');
  };

  await page.goto(`${empty.url}/systems?system=Oracle`);
  await expect(page.getByRole('list', { name: 'Evidence' })).toContainText('Same schema: crm');
  await expectAccessible(page);
  await page.getByRole('button', { name: `Merge ${OUTSIDE} with farm.crm.customers` }).press('Enter');
  await expect(dialog.getByRole('textbox', { name: /^Renamed/ })).toHaveValue('HomeTown = home_town');
  await confirm('Merge');
  await expect(page.getByRole('list', { name: 'Evidence' })).toHaveCount(0);

  await explore(page, empty.url, { node: 'farm.raw.forms.town', direction: 'down' });
  await expect(explorer(page).card('powerbi://Sales/People')).toContainText('Power BI');

  await page.goto(`${empty.url}/systems?tab=aliases`);
  await page.getByRole('button', { name: /^Undo/ }).press('Enter');
  await expectAccessible(page);
  await confirm('Undo');
  await page.getByRole('link', { name: 'Matches' }).press('Enter');
  await expect(page.getByRole('region', { name: 'Suggested matches' })).toContainText('CUSTOMERS');
});
