import { expect, type Locator } from '@playwright/test';
import { copy, expectParameters, expectRows, explore, explorer, test } from './support/test';

const NET = 'billing.silver.invoice_lines.net_usd';
const CENTS = 'billing.bronze.stripe_invoice_lines.amount_cents';

test('a column is found from the home page and traced to its source, with evidence', async ({
  page,
  demo,
}) => {
  const { answer, card, graph, panel } = explorer(page);
  await page.goto(demo);
  await expect(page.getByText('Sample data')).toBeVisible();
  await page.getByRole('combobox').fill('invoice_lines net_usd');
  await page.getByRole('option', { name: 'Column net_usd, billing.silver.invoice_lines' }).click();

  await expectParameters(page, { node: NET });
  await expect(answer).toContainText('net_usd');
  const from = card('billing.bronze.stripe_invoice_lines').getByRole('button', {
    name: 'Column amount_cents',
  });
  const to = card('billing.silver.invoice_lines').getByRole('button', { name: 'Column net_usd' });
  await expect(to).toBeInViewport();

  // The line joins the middles of the two rows.
  const wire = graph.locator(`[data-from="${CENTS}"][data-to="${NET}"] path`).first();
  const [start, middle, end] = await wire.evaluate((path: SVGPathElement) =>
    [0, 0.3, 1].map((part) => {
      const { x, y } = path
        .getPointAtLength(path.getTotalLength() * part)
        .matrixTransform(path.getScreenCTM()!);
      return { x, y };
    }),
  );
  const [fromBox, toBox] = [(await from.boundingBox())!, (await to.boundingBox())!];
  expect(start.x).toBeCloseTo(fromBox.x + fromBox.width, 0);
  expect(start.y).toBeCloseTo(fromBox.y + fromBox.height / 2, 0);
  expect(end.y).toBeCloseTo(toBox.y + toBox.height / 2, 0);

  await page.mouse.click(middle.x, middle.y);
  await expectParameters(page, { from: CENTS, selected: NET });
  await expect(panel).toContainText('Value flows');
  await panel.getByRole('link', { name: 'Invoice lines' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Invoice lines');
});

test('the URL holds the view, and Back and reload restore it', async ({ page, demo }) => {
  const { panel, rows } = explorer(page);
  await explore(page, demo, { node: NET });
  await page.getByRole('radio', { name: 'Upstream' }).check();
  await expectParameters(page, { direction: 'up' });
  await page.getByRole('button', { name: 'All hops' }).click();
  await page.getByRole('menuitemradio', { name: '1 hop' }).click();
  await expectParameters(page, { depth: '1' });
  await expect(rows).toHaveCount(3);
  await page.getByLabel('Filter by name').fill('amount_c');
  await expectRows(page, [`${CENTS}, 1 hop`]);
  await expectParameters(page, { filter: 'amount_c' });
  await rows.click();
  await expectParameters(page, { depth: '1', selected: CENTS });

  await page.reload();
  await expectRows(page, [`${CENTS}, 1 hop`]);
  await panel.getByRole('button', { name: 'Trace from here' }).click();
  await expectParameters(page, { node: CENTS, selected: null, filter: null });
  await expect(page).toHaveTitle(/amount_cents/);

  await page.goBack();
  await expect(panel.getByRole('heading', { name: 'amount_cents' })).toBeVisible();
  await page.goBack();
  await expect(panel).toBeHidden();
  await page.goBack();
  await expect(page.getByRole('button', { name: 'All hops' })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('radio', { name: 'Both' })).toBeChecked();
});

test('Back after a reload waits for no page from the server', async ({ page, demo }) => {
  const direction = (name: string) => page.getByRole('radio', { name });
  await explore(page, demo, { node: NET, depth: '1' });
  await direction('Upstream').check();
  await expectParameters(page, { direction: 'up' });
  await direction('Downstream').check();
  await expectParameters(page, { direction: 'down' });
  await page.reload();
  await expect(direction('Downstream')).toBeChecked();

  const pagesAsked: string[] = [];
  await page.route(/\/explore\?/, (route) => void pagesAsked.push(route.request().url()));
  await page.goBack();
  await expect(direction('Upstream')).toBeChecked();
  await page.goBack();
  await expect(direction('Both')).toBeChecked();
  expect(pagesAsked).toEqual([]);
});

test('a router that lags behind the view does not put an old address back', async ({ page, demo }) => {
  await explore(page, demo, { node: NET, depth: '1' });
  const old = page.url();
  await page.getByLabel('Filter by name').fill('amount_c');
  await expectParameters(page, { filter: 'amount_c' });
  // What the router does when it has drawn an address.
  await page.evaluate((address) => history.replaceState(history.state, '', address), old);
  await explorer(page).rows.first().click();
  await expectParameters(page, { filter: 'amount_c', selected: CENTS });
});

test('the keyboard alone searches, selects, reads evidence and walks the graph', async ({ page, demo }) => {
  const { card, panel } = explorer(page);
  const tabTo = async (target: Locator) => {
    await expect(target).toBeVisible();
    for (let stops = 0; stops < 60; stops++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press('Tab');
    }
    throw new Error(`Tab does not reach ${target}`);
  };
  await page.goto(`${demo}/dataset?node=billing.gold.arr`);
  await expect(page.getByRole('heading', { name: 'arr', exact: true })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type(NET);
  await page.keyboard.press('Enter');
  await expectParameters(page, { node: NET });

  await tabTo(page.getByRole('listbox', { name: 'Upstream' }));
  await page.keyboard.press('Enter');
  await expectParameters(page, { selected: CENTS });
  await tabTo(panel.getByRole('button', { name: `Evidence for the edge to ${NET}` }));
  await page.keyboard.press('Enter');
  await expect(panel).toContainText('First seen');
  await expect(panel).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(panel).toBeHidden();

  const root = card('billing.silver.invoice_lines');
  await tabTo(root.getByRole('button', { name: 'Column net_usd' }));
  await page.keyboard.press('ArrowUp');
  await expect(root.getByRole('button', { name: 'Materialized view invoice_lines' })).toBeFocused();
  await page.keyboard.press('Enter');
  await expectParameters(page, { selected: 'billing.silver.invoice_lines' });
});

test('the column picker switches between a table and its columns', async ({ page, demo }) => {
  await explore(page, demo, { node: 'billing.silver.invoice_lines' });
  await page.getByRole('button', { name: 'Column: All columns' }).click();
  await page.getByRole('option', { name: 'net_usd' }).click();
  await expectParameters(page, { node: NET });
  await page.getByRole('button', { name: 'Column: net_usd' }).click();
  await page.getByRole('option', { name: 'All columns' }).click();
  await expectParameters(page, { node: 'billing.silver.invoice_lines' });
});

test('detail drops away on zooming out', async ({ page, demo }) => {
  await explore(page, demo, { node: NET });
  const nameAlone = explorer(page).card('billing.silver.invoice_lines').locator('[data-far-label]');
  await expect(nameAlone).toHaveText('invoice_lines');
  await expect(nameAlone).toBeHidden();
  for (let step = 0; step < 3; step++) await page.getByRole('button', { name: 'Zoom out' }).click();
  await expect(nameAlone).toBeVisible();
});

test('an earlier time shows the source of that time, and a frozen link keeps it', async ({ page, cases }) => {
  await explore(page, cases, { node: 'farm.mart.price.eur', direction: 'up' });
  await expectRows(page, ['farm.raw.list_b.eur, 1 hop']);
  const frozenAt = new URL(await copy(page, 'Copy frozen link')).searchParams.get('at')!;
  expect(Date.parse(frozenAt)).toBeGreaterThanOrEqual(Date.parse('2026-03-05T12:00:00Z'));

  await page.getByRole('button', { name: 'Time: Now' }).click();
  await page.getByLabel('As it was at (UTC)').fill('2026-03-03T09:30');
  await page.getByRole('button', { name: 'Show' }).click();
  await expectRows(page, ['farm.raw.list_a.eur, 1 hop']);
  await expect(explorer(page).card('farm.raw.list_a')).toBeVisible();
  await expect(page).toHaveURL(/[?&]at=/);

  expect(await copy(page, 'Copy live link')).toBe(`${cases}/explore?node=farm.mart.price.eur&direction=up`);
  const ticket = await copy(page, 'Copy for ticket');
  expect(ticket.replaceAll('`', '')).toContain(await explorer(page).answer.getByRole('status').textContent());
  const [, link] = /\[Lineage as of 3 Mar 2026, 09:30 UTC\]\(<(.+)>\)$/.exec(ticket)!;
  await page.goto(link);
  await expectRows(page, ['farm.raw.list_a.eur, 1 hop']);
});

test('a phone shows the answer and the list without scrolling sideways', async ({ page, demo }) => {
  const { answer, graph, panel, rows } = explorer(page);
  await page.setViewportSize({ width: 375, height: 740 });
  await explore(page, demo, { node: NET });
  await expect(answer).toBeInViewport({ ratio: 1 });
  await expect(rows.first()).toBeInViewport({ ratio: 1 });
  await expect(graph).toBeHidden();
  expect(await page.getByRole('main').evaluate((main) => main.scrollWidth)).toBe(375);
  await rows.first().click();
  await expect(panel.getByRole('heading', { name: 'amount_cents' })).toBeInViewport();

  await page.goto(`${demo}/personal?class=email_address&at=${new Date().toISOString()}`);
  const header = page.getByRole('navigation', { name: 'Personal data' }).locator('..');
  await expect(header.getByRole('button', { name: 'Class: email_address' })).toBeInViewport({ ratio: 1 });
  expect((await header.boundingBox())!.height, 'two rows').toBeLessThan(100);
  await page.goto(`${demo}/admin/audit`);
  await expect(
    page.getByRole('region', { name: 'Entries' }).getByText('Viewed personal data').first(),
  ).toBeInViewport();
});

test('a large picture is laid out off the main thread', async ({ page, demo }) => {
  await Promise.all([
    page.waitForEvent('worker'),
    explore(page, demo, { node: 'analytics.gold.customer_360' }),
  ]);
  await expect(explorer(page).card('analytics.gold.customer_360')).toBeInViewport();
});
