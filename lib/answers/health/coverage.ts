/** How many columns have lineage. docs/operations.md defines each count. */
import type { Asking } from '@/lib/answers/asking';
import { isOutside, isView } from '@/lib/model/kinds';
import { DAY, MINUTE, type Instant } from '@/lib/model/time';
import { pause } from '@/lib/model/turns';
import type { Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { criticalDatasets } from './critical';

/** A survey reads every edge, so past this many columns one is not made for each batch. */
const LARGE_STORE = 100_000;
const KEPT_WHEN_LARGE = 10 * MINUTE;

/** As many as fit the bits of an INT. */
export const MOST_DAYS = 31;

export interface TableCoverage {
  /** All in its schema. */
  listed: number;
  /** Those that should have a source: none in an entry table, and otherwise all. */
  columns: number;
  covered: number;
  orphans: number;
  critical: boolean;
}

/** By dataset, hidden ones included. A table with no schema has no entry. */
export type Coverage = Map<number, TableCoverage>;

export interface Survey {
  at: Instant;
  tables: Coverage;
}

/** Whether coverage takes a dataset into account at all. */
export function isJudged({ lineage: { nodes }, moment }: Asking, id: number): boolean {
  return (
    moment.canonical[id] === id &&
    nodes.role(id) === 'dataset' &&
    !isOutside(nodes.kind(id)) &&
    !moment.gone[id]
  );
}

/**
 * Tells the tables at which data enters the catalog, whose columns have no source to know. One that another table
 * has ever fed is none, or losing its lineage would raise the coverage. Nor does feeding others excuse a critical one.
 */
export function entryTables(
  { lineage: { nodes, timeline }, moment, at }: Asking,
  critical: Set<number>,
): (table: number) => boolean {
  const { links, spans } = timeline;
  const [fedByTable, loaded, feeds] = [0, 1, 2].map(() => new Uint8Array(nodes.size));
  for (let span = 0; span < spans.length; span++) {
    const link = spans.link[span];
    if (!links.isFlow(link) || spans.from[span] > at) continue;
    const [source, target] = [moment.source(link), moment.target(link)];
    if (source === target) continue;
    (isOutside(nodes.kind(source)) ? loaded : fedByTable)[target] = 1;
    feeds[source] = 1;
  }
  return (table) =>
    !isView(nodes.kind(table)) &&
    !fedByTable[table] &&
    (loaded[table] === 1 || (feeds[table] === 1 && !critical.has(table)));
}

async function columnCounts(store: Reader, { moment, at }: Asking, days: number): Promise<Int32Array[][]> {
  const chunks: Int32Array[][] = [];
  const parameters = { version: moment.version, at, days };
  for await (const chunk of store.integers(statement('queries/health/column-counts'), parameters))
    chunks.push(chunk.map((values) => values.slice()));
  return chunks;
}

async function surveyOf(question: Asking, counts: Int32Array[][], daysAgo: number): Promise<Survey> {
  const critical = await criticalDatasets(question);
  const isEntry = entryTables(question, critical);
  const tables: Coverage = new Map();
  const bit = 1 << daysAgo;
  for (const [datasets, listed, fed, linked, alike] of counts) {
    datasets.forEach((id, row) => {
      if (!(listed[row] & bit) || !isJudged(question, id)) return;
      const table = tables.get(id) ?? {
        listed: 0,
        columns: 0,
        covered: 0,
        orphans: 0,
        critical: critical.has(id),
      };
      tables.set(id, table);
      table.listed += alike[row];
      if (!(linked[row] & bit)) table.orphans += alike[row];
      if (isEntry(id)) return;
      table.columns += alike[row];
      if (fed[row] & bit) table.covered += alike[row];
    });
  }
  return { at: question.at, tables };
}

/** Of the present. On a large store it may be some minutes old. */
export async function currentSurvey(question: Asking): Promise<Survey> {
  const { lineage, moment, at } = question;
  const isLarge = lineage.columns.datasetOf.length > LARGE_STORE;
  const key = isLarge ? Math.floor(at / KEPT_WHEN_LARGE) : `${moment.version} ${moment.from}`;
  const survey = await lineage.shared(`coverage ${key}`, async (store) =>
    surveyOf(question, await columnCounts(store, question, 1), 0),
  );
  return isLarge ? survey : { ...survey, at };
}

/** At this time of day on each of the days before, from the store's history, newest first. */
export async function* pastSurveys(question: Asking): AsyncIterable<Survey> {
  const { lineage } = question;
  const counts = await columnCounts(lineage.store, question, MOST_DAYS);
  for (let daysAgo = 1; daysAgo < MOST_DAYS; daysAgo++) {
    const at = question.at - daysAgo * DAY;
    if (at < (lineage.head.horizon ?? -Infinity)) return;
    if (!counts.some(([, listed]) => listed.some((days) => days & (1 << daysAgo)))) continue;
    await pause();
    yield surveyOf({ lineage, at, isNow: false, moment: await lineage.momentAt(at) }, counts, daysAgo);
  }
}

export type Sums = Omit<TableCoverage, 'critical'> & { tables: number };

export function sumOf(tables: TableCoverage[]): Sums {
  const sum = (count: keyof Omit<Sums, 'tables'>): number =>
    tables.reduce((all, table) => all + table[count], 0);
  return {
    tables: tables.length,
    listed: sum('listed'),
    columns: sum('columns'),
    covered: sum('covered'),
    orphans: sum('orphans'),
  };
}
