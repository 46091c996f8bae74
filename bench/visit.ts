import type { Browser, Request } from '@playwright/test';
import { MINUTE } from '@/lib/model/time';

const API = '/api/v1/';
const QUIET_FOR = 500;

export interface Visit {
  /** Until the page's last answer had come, and its last long task had ended. */
  ms: number;
  /** The routes that it asked. */
  asked: Set<string>;
}

/** Runs in the page, whose clock starts with the visit. */
function endOfLastLongTask(): number {
  const observer = new PerformanceObserver(() => undefined);
  observer.observe({ type: 'longtask', buffered: true });
  return Math.max(0, ...observer.takeRecords().map(({ startTime, duration }) => startTime + duration));
}

/** Opens a page with an empty cache, and puts `typed` in its search box. It fails if an answer did, or if none was asked for. */
export async function visit(browser: Browser, url: string, typed?: string): Promise<Visit> {
  const tab = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const start = performance.now();
  const answers: Promise<number>[] = [];
  const asked = new Set<string>();
  async function ended(request: Request): Promise<number> {
    const response = await request.response();
    await response?.finished();
    if (response?.ok() || request.failure()?.errorText === 'net::ERR_ABORTED')
      return performance.now() - start;
    throw new Error(`${request.url()} answered ${response?.status()}: ${await response?.text()}`);
  }
  tab.on('request', (request) => {
    const { pathname } = new URL(request.url());
    if (!pathname.startsWith(API)) return;
    asked.add(pathname.slice(API.length));
    answers[answers.push(ended(request)) - 1].catch(() => undefined);
  });
  tab.setDefaultTimeout(10 * MINUTE);
  await tab.goto(url);
  await tab.locator('main').waitFor();
  await tab.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  if (typed !== undefined) await tab.locator('main').getByRole('combobox').first().fill(typed);
  let times: number[];
  // One answer may lead the page to ask for another.
  do {
    times = await Promise.all(answers);
    await tab.waitForTimeout(QUIET_FOR);
  } while (times.length < answers.length);
  if (times.length === 0) throw new Error(`${url} asked nothing.`);
  const ms = Math.max(...times, await tab.evaluate(endOfLastLongTask));
  await tab.close();
  return { ms, asked };
}
