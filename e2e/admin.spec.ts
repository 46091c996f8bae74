import { expect, type Page } from '@playwright/test';
import { test, USERS } from './support/restricted';
import { expectAccessible, expectParameters } from './support/test';

const rowsOf = (page: Page, table: string) => page.getByRole('region', { name: table }).locator('tbody tr');

test('an admin issues a token and revokes it, by the keyboard', async ({ page, shop }) => {
  await shop.oidc.signIn(page, `${shop.url}/admin/tokens`, USERS.admin);
  await expect(page.getByRole('heading', { name: 'No token has been issued' })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Agents' })).toContainText(/Off.*HEADWATER_MCP=on/);

  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Issue a token' }).press('Enter');
  await expect(dialog.getByLabel('Name')).toBeFocused();
  await page.keyboard.type('ci-checks');
  await dialog.getByRole('textbox', { name: 'Sees' }).fill('shop.ma*');
  await dialog.getByRole('button', { name: 'Issue' }).press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('"shop.ma*" is not a prefix');
  await expectAccessible(page);

  await dialog.getByRole('textbox', { name: 'Sees' }).fill('shop.mart\n\ns3://lake/raw\n');
  await dialog.getByRole('button', { name: 'Issue' }).press('Enter');
  await expect(dialog.getByRole('textbox', { name: 'Token' })).toBeFocused();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('button', { name: 'Copied' })).toBeVisible();
  const token = await page.evaluate(() => navigator.clipboard.readText());
  const status = async () =>
    (await fetch(`${shop.url}/api/v1/me`, { headers: { authorization: `Bearer ${token}` } })).status;
  expect(await status()).toBe(200);

  await page.keyboard.press('Escape');
  const row = rowsOf(page, 'Tokens');
  await expect(row).toContainText(/ci-checks.*viewer.*shop\.mart.*s3:\/\/lake\/raw.*active/);
  expect(await page.content()).not.toContain(token);
  await expectAccessible(page);

  await row.getByRole('button', { name: 'Revoke' }).press('Enter');
  await dialog.getByRole('button', { name: 'Revoke' }).press('Enter');
  await expect(row).toContainText('revoked');
  await expect(row).toBeFocused();
  expect(await status()).toBe(401);

  await page.getByRole('searchbox').fill('active');
  await expect(page.getByRole('heading', { name: 'No token matches' })).toBeVisible();
  await expectParameters(page, { filter: 'active' });
});

test('an auditor searches the log, and the URL holds the search', async ({ page, shop }) => {
  const cookie = await shop.oidc.cookieOf(shop.url, USERS.steward);
  const get = (route: string) =>
    fetch(`${shop.url}/api/v1/${route}`, { headers: { cookie } }).then((reply) => reply.text());
  await get('dataset?node=shop.mart.contacts');
  await Promise.all(Array.from({ length: 105 }, (_, at) => get(`search?format=csv&q=<b>word${at}`)));

  await page.emulateMedia({ colorScheme: 'dark' });
  await shop.oidc.signIn(page, `${shop.url}/admin/audit?text=%3Cb%3Eword`, USERS.auditor);
  const rows = rowsOf(page, 'Entries');
  await expect(rows).toHaveCount(100);
  await expect(rows.first()).toContainText('<b>word');
  await expect(page.getByRole('link', { name: 'Tokens' })).toHaveCount(0);
  await page.getByRole('button', { name: 'Older' }).press('Enter');
  await expect(rows).toHaveCount(5);
  await expect(page).toHaveURL(/[?&]before=/);
  await page.reload();
  await expect(rows).toHaveCount(5);
  await expectAccessible(page);

  await page.getByLabel('Subject or detail').fill('CONTACTS');
  await page.getByLabel('Actor').fill('shop-stew');
  await expectParameters(page, { text: 'CONTACTS', actor: 'shop-stew', before: null });
  await page.getByRole('button', { name: 'Any action' }).click();
  await page.getByRole('menuitemradio', { name: 'Viewed personal data' }).click();
  await expect(rows).toHaveText([/shop-stewards@example\.com.*Viewed personal data.*shop\.mart\.contacts/]);

  await page.getByLabel('Before').fill('2020-01-02');
  await expectParameters(page, { action: 'view_personal_data', to: '2020-01-02' });
  await page.getByRole('button', { name: 'Clear the filters' }).click();
  await expect(rows).toHaveCount(100);
  await expectParameters(page, { action: null, to: null });
  await page.goBack();
  await expect(page.getByRole('heading', { name: 'No entry matches' })).toBeVisible();
});

for (const [user, path, roles] of [
  [USERS.analyst, 'audit', 'auditor or admin'],
  [USERS.auditor, 'tokens', 'admin'],
]) {
  test(`/admin/${path} tells ${user} which role it takes`, async ({ page, shop }) => {
    await shop.oidc.signIn(page, `${shop.url}/admin/${path}`, user);
    const main = page.getByRole('main');
    await expect(main.getByRole('alert')).toContainText(`This takes the role ${roles},`);
    await expect(main.getByRole('searchbox')).toHaveCount(0);
    await expectAccessible(page);
  });
}
