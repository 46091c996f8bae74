import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, BrowserContext, Page, Response } from '@playwright/test';
import { groupBy } from '@/lib/model/multimap';
import { packageRoot } from '@/lib/store/package-root';
import { thorough } from '@/test/support/thorough';
import { Findings, isMarked, kindsIn, STEM, unknown } from './markers';
import { each, type Plan, richest } from './plan';
import type { Caller } from './routes';

const PATIENCE = 10_000;
/** The clock may move on between two visits that are compared. */
const AGE = /\d+(minute|hour|day)s?ago|justnow/g;

/** Every page and route handler of the built app. */
export function pagePaths(): string[] {
  const manifest = readFileSync(path.join(packageRoot, '.next/app-path-routes-manifest.json'), 'utf8');
  return Object.values<string>(JSON.parse(manifest)).filter((page) => page !== '/_global-error');
}

/** A node, and the routes that have most to hide about it. */
export interface Subject {
  node: string;
  routes: string[];
}

/** Pages take the API's `node`: the richest for each route that has one, and lastly a secret. */
export async function nodesOf(viewer: Caller, { reads }: Plan): Promise<Subject[]> {
  const plain = reads.filter(
    ({ query }) => Object.keys(query).join() === 'node' && !Array.isArray(query.node),
  );
  const best = await each([...groupBy(plain, ({ route }) => route).values()], (calls) =>
    richest(viewer, calls),
  );
  const secret = plain.find(({ query }) => kindsIn(`${query.node}`).includes('table'));
  // A route whose `node` is optional may have been narrowed to secrets alone.
  const calls = [...best, secret].filter((call) => call !== undefined);
  return Array.from(
    groupBy(calls, ({ query }) => `${query.node}`),
    ([node, own]) => ({ node, routes: own.map(({ route }) => route.path) }),
  );
}

/** Records what a page receives. Resolves once nothing is loading, and no request has begun for a moment. */
function listen(page: Page, read: (response: Response) => Promise<void>): () => Promise<void> {
  const reading: Promise<unknown>[] = [];
  // A request that the page gives up has no response.
  page.on('request', (request) =>
    reading.push(
      request.response().then(
        (response) => response && read(response),
        () => {},
      ),
    ),
  );
  return async () => {
    do {
      // A request that the page gave up half way may never be reported as ended.
      await Promise.race([Promise.all(reading.splice(0)), sleep(PATIENCE, null, { ref: false })]);
      await page.locator('main').waitFor({ state: 'attached' });
      await page.getByLabel('Loading', { exact: true }).first().waitFor({ state: 'hidden' });
      // By the page's own timer, which cannot overtake work that the page has put off.
      await page
        .evaluate(() => new Promise((idle) => setTimeout(() => requestIdleCallback(idle), 200)))
        .catch((error: Error) => {
          // The sign-in page sends on whoever is signed in. That is a request, so there is another round.
          if (!error.message.includes('because of a navigation')) throw error;
        });
    } while (reading.length > 0);
  };
}

/** What shows more without leaving the page: each tab of a list, a row's panel, and a search. */
async function showMore(page: Page, look: () => Promise<unknown>): Promise<void> {
  const tabs = page.getByRole('tab', { selected: false });
  const names = await tabs.evaluateAll((all) => all.map(({ id }) => id));
  const controls = [
    page.getByRole('option').last(),
    ...names.map((id) => page.locator(`[id="${id}"]`)),
    page.getByRole('combobox').last(),
  ];
  for (const control of controls) {
    if (!(await control.isVisible())) continue;
    await control.click({ force: true });
    await page.keyboard.insertText(STEM);
    await look();
  }
}

/** The tabs that have an address: the links of the page's own navigation that stay on it. */
async function tabsOf(page: Page, pathname: string): Promise<string[]> {
  const links = page.getByRole('main').locator('nav a:not([aria-current])');
  const addresses = await links.evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href }) => href));
  return addresses.flatMap((href) => (new URL(href).pathname === pathname ? new URL(href).search : []));
}

async function contextOf(browser: Browser, { url, cookie }: Caller): Promise<BrowserContext> {
  const context = await browser.newContext();
  const pairs = cookie?.split('; ').map((pair) => /^(.*?)=(.*)$/.exec(pair)!) ?? [];
  await context.addCookies(pairs.map(([, name, value]) => ({ name, value, url })));
  // The sign-in page would leave for the provider before it could be read.
  await context.addInitScript(
    `navigation.onnavigate = (event) => event.destination.url.startsWith(origin + '/') || event.preventDefault()`,
  );
  return context;
}

/**
 * Opens every tab of every page about the first node. One that asks a route about it is opened again about that route's
 * own node and the secret one, or in the thorough run about all. Searches what was drawn, and all that the browser received.
 */
export async function crawlPages(browser: Browser, caller: Caller, [{ node: first }, ...rest]: Subject[]) {
  const [drawn, received] = [new Findings(), new Findings()];
  const asked = new Set<string>();
  const opened = new Set<string>();
  const context = await contextOf(browser, caller);

  async function visit(page: Page, pathname: string, tab: string, node: string) {
    const address = `${pathname}?${new URLSearchParams([...new URLSearchParams(tab), ['node', node]])}`;
    const askedAboutNode = new Set<string>();
    const quiet = listen(page, async (response) => {
      const url = new URL(response.url());
      const isKnownAsset = url.pathname.startsWith('/_next/static/') && asked.has(url.pathname);
      if (url.origin !== caller.url || isKnownAsset) return;
      asked.add(url.pathname);
      if (url.pathname.startsWith('/api/') && url.searchParams.get('node') === node)
        askedAboutNode.add(url.pathname);
      // A redirect has no body.
      const body = await response.text().catch(() => '');
      received.search(JSON.stringify(response.headers()) + body, address);
    });
    async function look(): Promise<string> {
      await quiet();
      // A long name is drawn in pieces.
      const text = (await page.locator('body').innerText()).replace(/\s/g, '');
      drawn.search((await page.content()) + text, address);
      // Apart from the catalog beside it.
      drawn.search((await page.getByRole('main').allTextContents()).join(), address, pathname);
      return text.replace(AGE, 'an age');
    }
    await page.goto(caller.url + address);
    const text = await look();
    const tabs = await tabsOf(page, pathname);
    if (node === first) await showMore(page, look);
    await page.removeAllListeners('request', { behavior: 'ignoreErrors' });
    return { text, askedAboutNode, tabs };
  }

  // A browser's tab serves many visits, since a new one is a new process that compiles the app again.
  const idle: Page[] = [];
  await each(pagePaths(), async (pathname) => {
    const page = idle.pop() ?? (await context.newPage());
    const tabs = new Set(['']);
    for (const tab of tabs) {
      const { askedAboutNode, tabs: others } = await visit(page, pathname, tab, first);
      opened.add(pathname + tab);
      for (const other of others) tabs.add(other);
      for (const { node, routes } of askedAboutNode.size > 0 ? rest : []) {
        if (!thorough && !isMarked(node) && !routes.some((route) => askedAboutNode.has(route))) continue;
        // One secret is enough to fail a page, or to show that it can fail.
        if (drawn.outlets.has(pathname) && !isMarked(node)) continue;
        const { text } = await visit(page, pathname, tab, node);
        if (!isMarked(node)) continue;
        const control = await visit(page, pathname, tab, unknown(node));
        drawn.compare(text, control.text, `${pathname}${tab} ${node}`);
      }
    }
    idle.push(page);
  });
  await context.close();
  return { drawn, received, asked, opened };
}
