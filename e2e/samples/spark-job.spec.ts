import path from 'node:path';
import { expect } from '@playwright/test';
import { explorer, test } from '../support/test';

const SAMPLES = path.join(import.meta.dirname, '../../../shared/samples');

test('a column of a captured Spark job shows its true source', async ({ page, empty }) => {
  const { graph, panel, rows } = explorer(page);
  await empty.importPaths(path.join(SAMPLES, 'openlineage'));
  await page.goto(empty.url);
  await page.getByRole('combobox').fill('tbl1 agg');
  await page.getByRole('option', { name: /^Column agg, .*default\.tbl1$/ }).click();

  // The job also joins, filters and groups by other columns, none of whose values reach `agg`.
  await expect(rows).toHaveCount(1);
  await expect(rows).toHaveAccessibleName(/default\.cll_source2`?\.c, 1 hop$/);
  await expect(
    graph.getByRole('group', { name: /cll_source2$/ }).getByRole('button', { name: 'Column c' }),
  ).toBeVisible();

  await rows.click();
  await panel.getByRole('button', { name: /^Evidence for the edge to .*agg$/ }).click();
  await expect(panel).toContainText('aggregated');
  await expect(panel).toContainText('OpenLineage');
});
