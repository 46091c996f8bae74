import { expect, onTestFinished, test, vi } from 'vitest';
import type { Table } from '@/lib/server/exports/tabular';
import { FORMATS, print, type Format } from './output';

const NAME = 'a\u001b[2J\u009b2J\rb';

const NAMED: Table = { columns: ['name'], pages: [[{ name: NAME }]] };

async function printed(format: Format, isTTY: boolean, table = NAMED): Promise<string> {
  const pieces: string[] = [];
  const stdout = { isTTY, write: (text: string) => pieces.push(text) } as unknown as typeof process.stdout;
  const spy = vi.spyOn(process, 'stdout', 'get').mockReturnValue(stdout);
  onTestFinished(() => spy.mockRestore());
  await print(format, table);
  return pieces.join('');
}

test.each(FORMATS)('a terminal gets no control character of a name as %s', async (format) => {
  const text = await printed(format, true);
  expect(text).toContain('[2J\\x9b2J');
  expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test('a pipe gets the name as it is', async () => {
  expect(await printed('csv', false)).toContain(NAME);
});

test('rows of different pages line up', async () => {
  const pages = [[{ name: 'a', depth: 1 }], [], [{ name: 'longer', depth: 2 }]];
  expect(await printed('table', true, { columns: ['name', 'depth'], pages })).toBe(
    'NAME    DEPTH\na       1\nlonger  2\n',
  );
});
