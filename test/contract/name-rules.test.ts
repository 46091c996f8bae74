import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { columnSpelling, foldCase, isCatalogName, isPath, nodeKey, nodeSpelling } from '@/lib/model/names';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { openTestEngine } from '@/test/support/engine';

const RULES = {
  fold_case: foldCase,
  node_key: nodeKey,
  node_spelling: nodeSpelling,
  column_spelling: columnSpelling,
  is_path: isPath,
  is_catalog_name: isCatalogName,
};

const AWKWARD = [
  ...[
    '',
    ' ',
    'Main.Raw.Hives',
    '`main`.`raw data`.`a.b`',
    'İSTANBUL',
    'ıI',
    'ΟΔΟΣ',
    'Σ',
    'ẞß',
    'ǅ',
    'Ⱥ',
    '𐐀',
    '🐝',
  ],
  ...['`', '``', '```', '````', '`a``b`', '`geo`.`lat`', '`a`b', '`a`\n', '`a\nb`.c', 'a\\b', "it's", '$1'],
  ...[
    '/',
    '//',
    '/Volumes/A/b/',
    'dbfs:/Volumes/a',
    'DBFS:///Volumes/a',
    'dbfs:/',
    'dbfs:/mnt/A//',
    's3://',
    's3:',
  ],
  ...[
    'S3A://Bucket/Key/',
    's3n://b/`k`',
    'abfs://c@a.example.com/',
    'WASB://c',
    'file:/a',
    'file://a',
    'file:///a',
  ],
  ...[
    'file:',
    'file:/',
    'file:////a',
    's3://b/k/\n',
    'ſ3://b/K',
    'Kafka://Broker:9092/Topic',
    'abroad:Main.raw.t',
  ],
];

const pieces = fc.constantFrom(...'`````..///::aAİΣςß \n\\$', 's3', 'S3a', 'abfs', 'dbfs', 'file', 'Volumes');
const schemes = fc.constantFrom('', '', '', '`', '/', 's3a:', 'WASB:', 'dbfs:', 'File:');
const madeOfPieces = fc
  .tuple(schemes, fc.string({ unit: pieces, maxLength: 8 }))
  .map((parts) => parts.join(''));

/** Engines know different versions of Unicode, so this keeps to scripts whose case rules are long settled. */
const SETTLED = [
  [0x20, 0x24f],
  [0x386, 0x3ce],
  [0x400, 0x4ff],
  [0x1e00, 0x1fff],
];
const letters = fc.oneof(
  ...SETTLED.map(([min, max]) => fc.integer({ min, max }).map((code) => String.fromCodePoint(code))),
);

test('the SQL name rules agree with lib/model/names.ts', async () => {
  const sample = { seed: 1, numRuns: 1500 };
  const names = [
    ...AWKWARD,
    ...fc.sample(madeOfPieces, sample),
    ...fc.sample(fc.string({ unit: letters }), sample),
  ];
  const rules = Object.keys(RULES).map(
    (rule) => `${statement(`fragments/${rule}`).text.replaceAll('{1}', 'name')} AS ${rule}`,
  );
  const select = {
    name: 'name-rules',
    text: `SELECT name, ${rules.join(', ')} FROM (SELECT explode(split(:names, :separator)) AS name) names`,
  };

  const engine = await openTestEngine();
  const parameters = { names: names.join('\t'), separator: '\t' };
  const rows = await queryAll(engine, select, parameters, z.looseObject({ name: z.string() })).finally(() =>
    engine.close(),
  );

  expect(rows.map((row) => row.name).sort()).toEqual(names.toSorted());
  const differences = rows.flatMap((row) =>
    Object.entries(RULES)
      .map(([rule, inNode]) => ({ rule, name: row.name, sql: row[rule], node: inNode(row.name) }))
      .filter(({ sql, node }) => sql !== node),
  );
  expect(differences).toEqual([]);
});
