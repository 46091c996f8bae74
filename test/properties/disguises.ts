/** One random lakehouse, stored twice: with other names, tags and owners for all that lies outside `farm`. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { z } from 'zod';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { fold } from '@/lib/sync/fold';
import { importPaths } from '@/lib/sync/import';
import { declareAlias, declareRule, type Fact, writeExport } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { Headwater } from '@/test/support/open-store';
import { anomalyScan, assertions, update } from '@/test/support/quality-rows';
import { runEvent } from '@/test/support/run-events';
import * as rows from '@/test/support/system-rows';
import { made } from './same-tokens';

export const OPEN_TABLES = [0, 1, 2, 3, 4, 5].map((index) => `farm.ops.t${index}`);
/** All that is upstream of it is hidden, and failing. */
export const BELOW_HIDDEN = 'farm.ops.below';
export const OPEN_COLUMNS = ['x', 'y'];
export const OPEN_PROCESSES = ['job://farm/5', 'dashboard://farm/5'];
/** More than a picture draws on one level, so that it folds them. */
const HIDDEN_TABLES = 12;

/** The first sorts before what is visible, and the second after it and the other way round. */
export const DISGUISES = [
  { word: 'attic', number: (index: number) => 10 + index },
  { word: 'vault', number: (index: number) => 99 - index },
].map(({ word, number }) => ({
  word,
  table: (index: number) => `${word}.s${number(index) % 5}.${word}${number(index)}`,
  column: (index: number) => `${word}_c${number(index)}`,
  entity: (index: number) => `${number(index)}`,
  job: `job://farm/${number(0)}`,
  /** A name of either disguise as one text. */
  reveal: (name: string) =>
    name
      .replace(new RegExp(`${word}\\.s\\d`, 'g'), '')
      .replaceAll(word, '')
      .replace(/\d\d/g, (digits) => `${Math.abs(Number(digits) - number(0))}!`),
}));
type Disguise = (typeof DISGUISES)[number];

/** Below zero, a hidden one. */
const table = fc.oneof(fc.nat(OPEN_TABLES.length - 1), fc.integer({ min: -HIDDEN_TABLES, max: -1 }));
const column = fc.nat(1);
const day = fc.constantFrom(1, 2, 4);
const some = <Value>(each: fc.Arbitrary<Value>, minLength: number, maxLength: number) =>
  fc.array(each, { minLength, maxLength, size: 'max' });

export const plot = fc.record({
  writes: some(
    fc.record({
      day,
      target: table,
      flows: some(fc.record({ source: table, from: column, to: column }), 1, 3),
      how: fc.constantFrom('INSERT', 'INSERT', 'REPLACE', 'no columns', 'join'),
      by: fc.nat(2),
    }),
    20,
    30,
  ),
  reads: some(fc.record({ day, source: table, column, by: fc.nat(2) }), 2, 6),
  hub: some(fc.tuple(column, column, fc.boolean()), HIDDEN_TABLES, HIDDEN_TABLES),
  dropped: some(table, 0, 4),
  troubles: some(
    fc.record({ table, column, day: fc.integer({ min: 5, max: 9 }), heals: fc.boolean(), how: fc.nat(2) }),
    8,
    12,
  ),
  failedJobs: some(fc.tuple(fc.nat(2), fc.integer({ min: 5, max: 9 })), 1, 2),
  retyped: some(fc.tuple(table, column), 4, 8),
});
type Plot = typeof plot extends fc.Arbitrary<infer Value> ? Value : never;

function namesIn(disguise: Disguise) {
  const name = (index: number) => OPEN_TABLES[index] ?? disguise.table(-1 - index);
  const columnOf = (index: number, column: number) =>
    index < 0 ? disguise.column(column) : OPEN_COLUMNS[column];
  return {
    name,
    columnOf,
    end: (index: number, column: number) => `${name(index)}#${columnOf(index, column)}`,
  };
}

/** A hidden table fails in another way in each disguise, since only that it fails may show. */
function troublesOf({ troubles, failedJobs }: Plot, disguise: Disguise): Fact[] {
  const { word, entity } = disguise;
  const { name, columnOf } = namesIn(disguise);
  const distinct = [...new Map(troubles.map((each) => [each.table, each])).values()];
  const checked = distinct.flatMap(({ table, column, day, heals, how }) =>
    [day, ...(heals ? [day + 1] : [])].flatMap((on): Fact[] => {
      const [success, check] = [on > day, table < 0 ? word : 'complete'];
      const way = (how + (table < 0 ? DISGUISES.indexOf(disguise) : 0)) % 3;
      if (way === 0) {
        const scan = anomalyScan(march(on), name(table), { freshness: success ? 'Healthy' : 'Unhealthy' });
        // A test reads its table, and that edge may show.
        return [...scan, ...assertions(march(on), name(table), [], { job: word })];
      }
      const result = {
        assertion: check,
        success,
        column: columnOf(table, column),
        severity: way === 1 ? 'warn' : 'error',
      };
      return assertions(march(on), name(table), [result], { job: word });
    }),
  );
  const onlySource = name(-2 - HIDDEN_TABLES);
  const pipeline = update(entity(0), `${word}-update`);
  return [
    ...checked,
    ...failedJobs.flatMap(([by, day]) => rows.jobRun(march(day), entity(by), `${word}-${day}`, 'FAILED')),
    ...rows.write(march(5), `${name(-1)} => ${name(2)}`, rows.pipeline(entity(0), `${word}-first`)),
    ...pipeline.fails(march(8), name(2), word.toUpperCase()),
    ...pipeline.violates(march(8), name(-1), word),
    ...rows.write(march(5), `${onlySource} => ${BELOW_HIDDEN}`, rows.job(entity(0))),
    ...[onlySource, BELOW_HIDDEN].flatMap((table) => [
      ...rows.tables(table),
      ...anomalyScan(march(9), table, { completeness: 'Unhealthy' }),
    ]),
  ];
}

/** Two listings, between which some columns change type. */
function schemasOf({ retyped }: Plot, disguise: Disguise): rows.SystemRow[] {
  const { name, columnOf } = namesIn(disguise);
  return [...new Map(retyped)].flatMap(([table, column]) =>
    [6, 7].flatMap((day) => {
      const listed = rows.listedAt(march(day), false);
      const full_data_type = day === 7 ? 'string' : table < 0 ? `struct<${disguise.word}:int>` : 'int';
      return [
        ...rows.tables(name(table), listed),
        ...rows.columns(name(table), [columnOf(table, column)], { ...listed, full_data_type }),
        ...rows.columns(name(table), [columnOf(table, 1 - column)], listed),
      ];
    }),
  );
}

/** It has the first of the write's flows, and so may disagree with Unity Catalog. What it calls things is as secret as what it reads. */
function statementOf(disguise: Disguise, { day, target, flows, how }: Plot['writes'][number]): string {
  const { name, columnOf } = namesIn(disguise);
  const [{ source, from, to }] = flows;
  const cte = [target, ...flows.map((flow) => flow.source)].some((index) => index < 0)
    ? disguise.word
    : 'open';
  const joins = flows
    .slice(1)
    .map((flow, at) => ` JOIN ${name(flow.source)} j${at} ON j${at}.${columnOf(flow.source, flow.from)} > 0`);
  const query = `WITH ${cte} AS (SELECT ${day === 2 ? 'abs' : 'sqrt'}(s.${columnOf(source, from)}) AS ${cte}_step
    FROM ${name(source)} s${joins.join('')}) SELECT ${cte}_step AS ${columnOf(target, to)} FROM ${cte}`;
  return how === 'REPLACE'
    ? `CREATE OR REPLACE TABLE ${name(target)} AS ${query}`
    : `INSERT INTO ${name(target)} (${columnOf(target, to)}) ${query}`;
}

function factsOf({ writes, reads, hub, dropped }: Plot, disguise: Disguise): Fact[] {
  const { word, entity } = disguise;
  const { name, end } = namesIn(disguise);
  const doer = (kind: typeof rows.job, by: number, touched: number[]) =>
    touched.every((index) => index >= 0) && by > 0
      ? kind('5', '1')
      : { ...kind(entity(by), `${word}-run`), created_by: `${word}@example.com` };

  const written = writes.flatMap(({ day, target, flows, how, by }, index): Fact[] => {
    const edges = flows.map(({ source, from, to }) => {
      if (how === 'no columns') return `${name(source)} => ${name(target)}`;
      return `${end(source, from)} ${how === 'join' ? `~> ${name(target)}` : `-> ${end(target, to)}`}`;
    });
    if (how === 'join') return runEvent(march(day), edges, { job: word, inputs: [name(-1)] });
    const process = doer(rows.job, by, [target, ...flows.map(({ source }) => source)]);
    return [
      ...rows.write(march(day), edges, { ...process, ...rows.statementId(`${index}`) }),
      ...rows.history(march(day), `${index}`, how === 'REPLACE' ? how : 'INSERT', {
        statement_text: index % 3 === 0 ? null : statementOf(disguise, writes[index]),
      }),
    ];
  });
  const hidden = hub.map((_, index) => -1 - index);
  const oldName = disguise.table(HIDDEN_TABLES);
  const between = (source: number, target: number) => ({
    source_dataset: name(source),
    target_dataset: name(target),
  });
  const secrets = (table: string) => [
    ...rows.tables(table, { table_owner: word, comment: word, storage_path: `s3://${word}/${table}` }),
    ...rows.tag(table, word, word),
  ];
  return [
    written,
    [-1, -2, 1].flatMap((table, place) => rows.tag(end(table, 0), `class.kind${place}`, '')),
    // An expression that changes, from a visible and from a hidden table.
    [1, -1].flatMap((source) =>
      [2, 4].flatMap((day) => {
        const text = statementOf(disguise, {
          day,
          target: 0,
          flows: [{ source, from: 0, to: 0 }],
          how: 'INSERT',
          by: 0,
        });
        return rows.ran(march(day + 4), text, `${end(source, 0)} -> ${end(0, 0)}`, rows.job(entity(1)));
      }),
    ),
    hub.flatMap(([from, to, isDirect], index): Fact[] =>
      isDirect
        ? rows.write(march(5), `${end(0, from)} -> ${end(hidden[index], to)}`, rows.job(entity(0)))
        : runEvent(march(5), `${end(0, from)} ~> ${name(hidden[index])}`, { job: word }),
    ),
    reads.flatMap(({ day, source, column, by }) =>
      rows.read(march(day), end(source, column), doer(rows.dashboard, by, [source])),
    ),
    // Whatever else they do, these are hidden.
    [0, 1, 2].flatMap((by) =>
      [rows.job, rows.dashboard].flatMap((kind) => rows.read(march(1), name(-1), kind(entity(by)))),
    ),
    OPEN_TABLES.flatMap((table, index) => [
      ...rows.columns(table, OPEN_COLUMNS),
      ...(dropped.includes(index) ? [] : rows.tables(table)),
    ]),
    hidden.filter((index) => !dropped.includes(index)).flatMap((index) => secrets(name(index))),
    secrets(oldName),
    declareAlias(oldName, OPEN_TABLES[1]),
    [
      { file: 'credits-open', row: { ...between(1, 2), author: 'Ana', reason: 'Copied' } },
      { file: 'credits-mixed', row: { ...between(1, 2), author: word, reason: word } },
      { file: 'credits-mixed', row: { ...between(-1, 2), author: word, reason: word } },
    ],
    // Hidden outside names: two that rules join to visible tables, and namesakes of a visible one.
    [
      `oracle://${word}/ops.t2#${disguise.column(0)} -> ${end(3, 0)}`,
      `${end(0, 1)} -> s3://${word}-drop/t4#${disguise.column(1)}`,
      `oracle://farm/ops.t5#x -> powerbi://${word}/t5#${disguise.column(0)}`,
      `oracle://farm/ops.t0#x -> ${end(-1, 0)}`,
      `db2://${word}/ops.t5#x -> s3://${word}-out/t5#x`,
    ].flatMap((edge) => runEvent(march(5), edge, { job: word })),
    declareRule(`${word}.ops.*`, 'farm.ops.*', { [disguise.column(0)]: 'y' }),
    declareRule(`s3://${word}-drop/*`, 'farm.ops.*'),
  ].flat();
}

const NAMED = {
  node: 'node',
  column: `(SELECT c.id, n.name || '#' || c.name AS name FROM dataset_column c JOIN node n ON n.id = c.dataset_id)`,
};

async function giveTokens({ store }: Headwater, { reveal }: Disguise) {
  for (const pseudonyms of made.splice(0)) {
    const relation = NAMED[pseudonyms.purpose as keyof typeof NAMED];
    const query = statement('sync/source/select', { columns: 'id, name', relation });
    const named = await queryAll(store.engine, query, {}, z.object({ id: z.number(), name: z.string() }));
    // The digits of a file's digest are no disguise.
    const identityOf = (name: string) => (name.startsWith('declared://') ? name : reveal(name));
    pseudonyms.identities = new Map(named.map(({ id, name }) => [id, identityOf(name)]));
  }
}

/** The test must put `same-tokens` in place of the real pseudonyms. */
export async function withDisguises(story: Plot, check: (stores: Headwater[]) => Promise<void>) {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-masking-'));
  const stores: Headwater[] = [];
  try {
    for (const disguise of DISGUISES) {
      const engine = await openDuckDb(':memory:');
      const headwater = await Headwater.open({ engine, index: true, homeMetastore: rows.HOME_METASTORE });
      stores.push(headwater);
      writeExport(folder, [...factsOf(story, disguise), ...troublesOf(story, disguise)]);
      await importPaths(headwater.store, [folder], { asOf: march(10), under: folder });
      await headwater.store.write((transaction) =>
        fold(transaction, rows.batchOf(schemasOf(story, disguise))),
      );
      await giveTokens(headwater, disguise);
      await headwater.refresh();
      await headwater.indexReady();
    }
    await check(stores);
  } finally {
    for (const store of stores) await store.close();
    rmSync(folder, { recursive: true });
  }
}
