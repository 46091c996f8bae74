import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnSpelling } from '@/lib/model/names';
import { classesOf, classNamed } from '@/lib/model/tags';
import { decodeString } from '@/lib/sql-lineage/tokens/delimited';
import { tokenise } from '@/lib/sql-lineage/tokens/tokenise';
import { sqlComment, tagsFor, tagStatement } from './tag-statement';

const awkward = fc.string({
  unit: fc.constantFrom(...'a\'"`\\;,|-/*${} \n\r\u2028é'.split(''), 'no', 'true', 'pii', 'class.', 'us_ssn'),
  minLength: 1,
  maxLength: 6,
});

test.each([
  ['table', 'TABLE'],
  ['view', 'TABLE'],
  ['materialized_view', 'MATERIALIZED VIEW'],
  ['streaming_table', 'STREAMING TABLE'],
] as const)('a %s is altered as a %s', (kind, object) => {
  expect(tagStatement(kind, 'a.b-c.d', 'e.f', ['shoe_size', 'us_ssn', 'pii'])).toBe(
    `ALTER ${object} \`a\`.\`b-c\`.\`d\` ALTER COLUMN \`e.f\` SET TAGS ('class.us_ssn' = '', 'pii' = 'pii,shoe_size');`,
  );
});

test('the tags give the classes that they were made from', () => {
  const given = awkward.map((text) => classesOf({ name: `class.${classNamed(text)}`, value: null }));
  fc.assert(
    fc.property(fc.array(given, { minLength: 1, maxLength: 4 }), (lists) => {
      const classes = [...new Set(lists.flat())].filter((name) => classNamed(name) === name).sort();
      expect(
        tagsFor(classes)
          .flatMap((tag) => classesOf(tag))
          .sort(),
      ).toEqual(classes);
    }),
    { seed: 2026 },
  );
});

test('any name stays text in a statement, or there is none', () => {
  fc.assert(
    fc.property(awkward, awkward, (column, name) => {
      const text = tagStatement('table', 'a.b.c', column, [name]);
      if (text === null) return void expect(column).toMatch(/[\n\r\u2028$]|\{\{/);
      const tokens = tokenise(text);
      const written = (type: string) =>
        tokens.filter((token) => token.type === type).map(({ start, end }) => text.slice(start, end));
      expect(tokens.map(({ key }) => key).join('')).toBe('ALTERTABLE..ALTERCOLUMNSETTAGS(=);');
      expect(written('quoted').map(columnSpelling)).toEqual(['a', 'b', 'c', column]);
      expect(written('string').map(decodeString)).toEqual(Object.values(tagsFor([name])[0]));
      expect(text).not.toMatch(/\$\{|\{\{|\n/);
    }),
    { seed: 2026, numRuns: 500 },
  );
});

test('a comment neither lets a statement out nor takes the next one in', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(tokenise(`${sqlComment(text)}SELECT`).map(({ key }) => key)).toEqual(['SELECT', '']);
    }),
    { seed: 2026, numRuns: 500 },
  );
});
