/** Runs the manual's examples. docs/testing.md says how a page marks them. */
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import which from 'which';
import packageJson from '@/package.json' with { type: 'json' };
import { headwater, startHeadwater } from '@/test/support/product';
import { copySample } from '@/test/support/sample';
import { blocksOf, PAGES } from './markdown';
import { commandsIn, DEMO_ADDRESS, type Example, linesOf, missingLine, runnable } from './shell';

const TOUR = 'docs/getting-started.md';

/** The tour comes first, since its reader has a demo that no other example has changed. */
const blocks = [...new Set([TOUR, ...PAGES])].flatMap((page) =>
  blocksOf(page).map((block) => ({
    ...block,
    page,
    lines: block.language === 'sh' ? linesOf(block.text) : [],
  })),
);
const calls = (lines: string[], ...programs: string[]) =>
  lines.flatMap(commandsIn).filter(([program]) => programs.includes(program));

describe('against the demo', () => {
  const examples = blocks.filter(
    ({ lines, notRun }) => !notRun && calls(lines, 'headwater', 'curl').length > 0,
  );
  const hasCurl = which.sync('curl', { nothrow: true }) !== null;
  let [cwd, data] = ['', ''];
  let demo: Awaited<ReturnType<typeof startHeadwater>>;

  beforeAll(async () => {
    cwd = mkdtempSync(path.join(tmpdir(), 'headwater-test-'));
    cpSync('docs/examples', path.join(cwd, 'docs/examples'), { recursive: true });
    for (const { file, text } of blocks)
      if (file) writeFileSync(path.join(cwd, file), `${text}\n`, { flag: 'wx' });
    data = await copySample(path.join(cwd, 'data'));
    demo = await startHeadwater(['demo', '--data', data]);
  });

  afterAll(async () => {
    await demo?.stop();
    rmSync(cwd, { recursive: true });
  });

  async function run({ program, args }: Example) {
    const words = args.map((word) => word.replace(DEMO_ADDRESS, demo.url));
    if (program === 'headwater') return headwater(words, { cwd, env: { HEADWATER_DATA: data } });
    const plainly = ['--disable', '--noproxy', '*', '--fail', '--silent', '--show-error'];
    const { status, stdout, stderr } = spawnSync('curl', [...plainly, ...words], { cwd, encoding: 'utf8' });
    return { status, out: stdout, err: stderr };
  }

  test('the pages have examples', () => expect(examples.length).toBeGreaterThan(30));

  test.for(examples)('$page: $lines.0', async ({ lines, output }, { skip }) => {
    let printed = '';
    for (const line of lines) {
      const example = runnable(line);
      skip(example.program === 'curl' && !hasCurl, 'curl is not installed');
      const { status, out, err } = await run(example);
      expect(status, `${line}\n${err}`).toBe(example.status);
      if (example.file) writeFileSync(path.join(cwd, example.file), out);
      printed = `${out}\n${err}`;
    }
    if (output) expect(missingLine(output, printed), printed).toBeUndefined();
  });
});

describe('what is not run', () => {
  const helps = new Map<string, Promise<string>>();

  function helpOf(command: string[]): Promise<string> {
    const key = command.join(' ');
    if (!helps.has(key))
      helps.set(
        key,
        headwater([...command, '--help']).then(({ out }) => out),
      );
    return helps.get(key)!;
  }

  const unrun = blocks.flatMap(({ page, lines, notRun }) =>
    notRun ? calls(lines, 'headwater').map(([, ...words]) => ({ page, words })) : [],
  );

  test.for(unrun)('$page: headwater $words.0 has its options', async ({ words }) => {
    const hasCommands = (await helpOf([words[0]])).includes('\nCommands:') && /^\w/.test(words[1] ?? '');
    const command = words.slice(0, hasCommands ? 2 : 1);
    const help = await helpOf(command);
    expect(help).toContain(`Usage: headwater ${command.join(' ')} `);
    const options = words.flatMap((word) => /^--[\w-]+/.exec(word) ?? []);
    expect(help.match(/(?<=^ {2}(?:-\w, )?)--[\w-]+/gm)).toEqual(expect.arrayContaining(options));
  });

  test('every npm script exists', () => {
    const scripts = blocks
      .flatMap(({ lines }) => calls(lines, 'npm'))
      .flatMap(([, verb, ...words]) => (verb === 'run' ? words.find((word) => !word.startsWith('-'))! : []));
    expect(scripts).toContain('demo');
    expect(scripts.filter((script) => !(script in packageJson.scripts))).toEqual([]);
  });
});
