import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from '@playwright/test';
import type Axe from 'axe-core';

declare const axe: typeof Axe;

const SOURCE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Each rule that the page breaks, with its first few elements. */
export async function axeViolations(page: Page) {
  // Sending and compiling axe costs as much as running it, so a document gets it once.
  if (await page.evaluate(() => typeof axe === 'undefined')) await page.evaluate(SOURCE);
  return page.evaluate(async () => {
    // Axe would otherwise describe every element that passes, too.
    const { violations } = await axe.run({ resultTypes: ['violations'] });
    return violations.map(({ id, nodes }) => [
      id,
      nodes.slice(0, 3).map((node) => node.html + node.failureSummary),
    ]);
  });
}
