/** Retakes every image of the manual from the built demo. */
import { chromium, type Page } from '@playwright/test';
import sharp from 'sharp';
import { chromiumLaunchOptions } from '@/e2e/browser';
import { expectSettled, explore, explorer } from '@/e2e/support/test';
import { startHeadwater } from '@/test/support/product';

const MAX_BYTES = 200_000;
/** Of the scenes that do not fill a window. */
const HEIGHTS: Record<string, number> = { explorer: 680, ask: 440 };

const SCENES: Record<string, (page: Page, demo: string) => Promise<void>> = {
  async explorer(page, demo) {
    await explore(page, demo, { node: 'billing.gold.arr.arr_usd', direction: 'up', depth: '3' });
    await explorer(page).cards.first().waitFor();
  },
  async ask(page, demo) {
    await page.goto(demo);
    await expectSettled(page);
    await page.keyboard.press('ControlOrMeta+k');
    const palette = page.getByRole('dialog');
    await palette.getByRole('combobox').fill('what feeds arr.arr_usd?');
    await palette
      .getByRole('option', { name: /\d+ datasets/ })
      .first()
      .waitFor();
  },
  async impact(page, demo) {
    await page.goto(`${demo}/impact?node=billing.silver.invoice_lines.net_usd`);
    await explorer(page).cards.first().waitFor();
  },
  async 'personal-data'(page, demo) {
    await page.goto(`${demo}/personal?status=inherited`);
    await page.getByText('primary_email').first().waitFor();
  },
};

const demo = await startHeadwater(['demo']);
try {
  const browser = await chromium.launch(chromiumLaunchOptions());
  for (const [name, show] of Object.entries(SCENES)) {
    const page = await browser.newPage({
      viewport: { width: 1440, height: HEIGHTS[name] ?? 860 },
      reducedMotion: 'reduce',
    });
    await show(page, demo.url);
    await page.waitForLoadState('networkidle');
    await expectSettled(page);
    const path = `docs/images/${name}.png`;
    const shot = await page.screenshot({ animations: 'disabled' });
    const { size } = await sharp(shot).png({ palette: true }).toFile(path);
    if (size > MAX_BYTES) throw new Error(`${path} has ${size} bytes, and may have ${MAX_BYTES}.`);
    console.log(`${path}: ${Math.round(size / 1000)} KB`);
    await page.close();
  }
  await browser.close();
} finally {
  await demo.stop();
}
