import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import Slugger from 'github-slugger';
import { expect, test } from 'vitest';
import { PAGES, tokensOf } from './markdown';

const SOURCE_FOLDERS = 'app bench cli components e2e lib scripts spark-listener sql test'.split(' ');
const SOURCE_FILE = /(?:\.(?:tsx?|js|sql|ya?ml|sh|java)|Dockerfile)$/;

const pages = new Map(
  PAGES.map((page) => {
    const [tokens, slugger] = [tokensOf(page), new Slugger()];
    const anchors = tokens.flatMap((token) => (token.type === 'heading' ? slugger.slug(token.text) : []));
    const links = tokens.flatMap((token) =>
      token.type === 'link' || token.type === 'image' ? token.href : [],
    );
    const fromRoot = (link: string) =>
      link[0] === '#' ? page + link : path.posix.join(path.dirname(page), link);
    return [page, { anchors, links: links.filter((link) => !URL.canParse(link)).map(fromRoot) }];
  }),
);

function isBroken(link: string): boolean {
  const [file, anchor] = link.split('#');
  return !existsSync(file) || (anchor !== undefined && !pages.get(file)?.anchors.includes(anchor));
}

test('every relative link and anchor resolves', () => {
  const broken = [...pages].flatMap(([page, { links }]) =>
    links.filter(isBroken).map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('every page that a source file names exists', () => {
  const nested = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file)),
  );
  const named = [...readdirSync('.'), ...nested]
    .filter((file) => SOURCE_FILE.test(file))
    .flatMap((file) => {
      const links = readFileSync(file, 'utf8').match(/\bdocs\/[\w/-]+\.md(?:#[\w-]+)?/g) ?? [];
      return links.map((link) => ({ file, link }));
    });
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter(({ link }) => isBroken(link))).toEqual([]);
});

test('the index lists every page, and some page shows every image', () => {
  const { links: listed } = pages.get('docs/README.md')!;
  expect(PAGES.filter((page) => /^docs\/(?!README)/.test(page) && !listed.includes(page))).toEqual([]);
  const linked = [...pages.values()].flatMap(({ links }) => links);
  expect(readdirSync('docs/images').filter((image) => !linked.includes(`docs/images/${image}`))).toEqual([]);
});
