import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Check } from '@/lib/answers/shapes/check';
import { quoteIdentifier } from '@/lib/model/names';
import { checkStore } from '@/test/support/check-store';
import { march } from '@/test/support/notation';
import { tag, write } from '@/test/support/system-rows';
import { asComment } from './check-markdown';
import { asTerminalText } from './check-terminal';

const AWKWARD = 'a|b `@everyone` <img src=x>\n# [x](y) \u001b[2J';

let store: Awaited<ReturnType<typeof checkStore>>;
let answer: Check;
beforeAll(async () => {
  const columns = { source_column_name: AWKWARD, target_column_name: AWKWARD };
  const rows = write(march(1), 'raw.a#x -> mart.b#x').map(({ table, row }) => ({
    table,
    row: row.source_column_name ? { ...row, ...columns } : row,
  }));
  store = await checkStore([
    rows,
    write(march(1), 'raw.a#mail -> mart.b#mail'),
    tag('raw.a#mail', 'pii', 'email_address'),
  ]);
  const acknowledged = [{ name: 'farm.raw.a.mail', change: 'drop', dependants: 1, reason: AWKWARD }];
  const text = `ALTER TABLE raw.a DROP COLUMNS (${quoteIdentifier(AWKWARD)}, mail); ${quoteIdentifier(AWKWARD)}`;
  answer = await store.check('', { files: [{ path: AWKWARD, text }], acknowledged });
});
afterAll(() => store.headwater.close());

test('outside text is only ever code, and no tag is told', () => {
  const comment = asComment(answer, 'accepted.yaml', 'https://lineage.example.com');
  expect([answer.findings.length, answer.unchecked.length]).toEqual([2, 1]);
  const prose = comment
    .replace(/^ {4}.*/gm, '')
    .replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, '')
    .replace(/\[See the impact\]\(<https:\/\/lineage\.example\.com\/impact\?[\w%&=+.*-]+>\)/g, '');
  expect(prose).not.toMatch(/everyone|img|\[x\]|2J|`/);
  expect(comment).not.toMatch(/pii|email_address/);
  const rows = comment.split('\n').filter((line) => line.startsWith('|'));
  expect(rows.map((row) => row.split(/(?<!\\)\|/).length)).toEqual([6, 6, 6]);
});

test('neither a comment nor the terminal gets a control character', () => {
  const text = asComment(answer, 'accepted.yaml') + asTerminalText(answer).join('');
  expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test.each(['x', '語'.repeat(5000)])('a comment fits GitHub, and says what it left out (%#)', (name) => {
  const many = <Item>(items: Item[]): Item[] => Array(2000).fill(items).flat();
  const findings = many(answer.findings.map((finding) => ({ ...finding, name })));
  const comment = asComment(
    {
      ...answer,
      findings,
      without_dependants: findings,
      unchecked: many(answer.unchecked),
      impact: many(answer.impact),
      gaps: many(answer.gaps).map((gap, number) => ({ ...gap, message: `Gap ${number}` })),
      stale_acknowledgements: many([{ name, change: 'drop', message: 'No finding has this name.' }]),
    },
    name,
    'https://lineage.example.com',
  );
  expect(Buffer.byteLength(comment)).toBeLessThan(65_536);
  expect(comment.match(/\d+ more did not fit/g)).toHaveLength(8);
});
