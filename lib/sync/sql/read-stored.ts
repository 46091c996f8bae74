/**
 * Texts, lineage rows and schemas come in any order, so SQL is read after the batches that bring them. What is
 * due follows from the store alone, so the reading can stop anywhere.
 */
import packageJson from 'headwater/package.json' with { type: 'json' };
import { z } from 'zod';
import { chunksOf } from '@/lib/model/chunks';
import { noFacts, type Attribute } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { isDefiner } from '@/lib/model/names';
import type { Columns } from '@/lib/model/system-tables';
import { formatCount } from '@/lib/model/wording';
import type { Engine, Parameters } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { statement, statements } from '@/lib/store/statements';
import type { Store, Transaction } from '@/lib/store/store';
import type { BatchReport } from '@/lib/sync/batch';
import { fold } from '@/lib/sync/fold';
import { readSubjects, type Readings } from './readings';
import { subjectRow, type Subject } from './subjects';

const SUBJECTS_PER_QUERY = 50_000;
/** A new statement counts twice, for its text and its rows, so one query usually finishes a range. */
const CAUSES_PER_RANGE = 80_000;
/** A text's flows take far more memory than a subject does. */
const TEXTS_PER_BATCH = 2_500;

const versionRow = z.object({ version: z.number() });
const markRow = versionRow.extend({ since: z.number(), last_reading: z.number(), texts: z.number() });
type Basis = z.infer<typeof markRow> & { reader: string };
const surveyRow = z.object({
  earliest: z.number().nullable(),
  latest: z.number().nullable(),
  causes: z.number(),
  definitions: z.number(),
});

const MARK: Columns = { reader: 'string', read_to: 'bigint' };
const TEXT_TABLE: Columns = { text_id: 'string', name: 'string' };
const READING: Columns = {
  scope_id: 'bigint',
  process_id: 'bigint',
  write_key: 'string',
  digest: 'string',
  problem: 'string',
};

export interface ReadingOptions {
  progress?: (message: string) => void;
  /** Stops the reading before its next batch. */
  signal?: AbortSignal;
  /** A new release reads again what the last could not read whole. */
  reader?: string;
}

/** Undefined, and nothing stored, if another reader came between: these were compared with outdated readings. */
async function storeReadings(
  transaction: Transaction,
  { writes, outcomes, tables }: Readings,
  basis: Basis,
): Promise<BatchReport[] | undefined> {
  const [{ version }] = await queryAll(transaction, statement('sync/sql/last-reading'), {}, versionRow);
  if (version !== basis.last_reading) return undefined;
  await transaction.stage('stage_reading', READING, { rows: [outcomes] });
  await transaction.stage('stage_text_table', TEXT_TABLE, { rows: [tables] });
  const parameters = { reader: basis.reader, read_at: basis.version, version: transaction.version };
  for (const each of statements('sync/sql/add-readings')) await transaction.run(each, parameters);
  basis.last_reading = transaction.version;
  if (writes.length === 0) return [];
  const definers = new Set(writes.map(({ process }) => process).filter(isDefiner));
  const attributes = Array.from(definers, (node): Attribute => ({
    node,
    name: 'label',
    value: 'View definition',
    at: 0,
  }));
  return [{ ...(await fold(transaction, { facts: { ...noFacts(), writes, attributes } })), rows: 0 }];
}

/** Even ranges of the ids of texts, so that no query has to group all that is due. */
function textRanges(count: number): Parameters[] {
  const bound = (at: number): string =>
    Math.floor((at / count) * 16 ** 8)
      .toString(16)
      .padStart(8, '0');
  return Array.from({ length: count }, (_, at) => ({
    first_text: bound(at),
    next_text: at + 1 < count ? bound(at + 1) : 'g',
  }));
}

/** All that is due, a batch's worth at a time. Each must be stored before the next is asked for. */
async function* dueSubjects(engine: Engine, basis: Basis): AsyncGenerator<Subject[]> {
  const [survey] = await queryAll(engine, statement('sync/sql/survey'), basis, surveyRow);
  if (survey.causes + survey.definitions === 0) return;
  const asking = (name: string, range: Parameters = {}): (() => Promise<Subject[]>) => {
    const query = statement(`sync/sql/${name}`, { limit: String(SUBJECTS_PER_QUERY) });
    return () => queryAll(engine, query, { ...basis, ...survey, ...range }, subjectRow);
  };
  const ranges = textRanges(Math.ceil(survey.causes / CAUSES_PER_RANGE));
  const waiting = ranges.map((range) => asking('unread-statements', range));
  // They share the first batch, which on a warehouse takes long whatever it holds.
  let asked = [...waiting.splice(0, 1), ...(survey.definitions > 0 ? [asking('unread-definitions')] : [])];
  while (asked.length > 0) {
    const found = await Promise.all(asked.map((ask) => ask()));
    const ofTexts = [...groupBy(found.flat(), ({ text_id }) => text_id).values()];
    for (const some of chunksOf(ofTexts, TEXTS_PER_BATCH)) yield some.flat();
    asked = asked.filter((_, at) => found[at].length === SUBJECTS_PER_QUERY);
    if (asked.length === 0) asked = waiting.splice(0, 1);
  }
  await markRead(engine, basis.reader, basis.version);
}

export function markRead(engine: Engine, reader: string, version: number): Promise<void> {
  return engine.append('reading_mark', MARK, [{ reader, read_to: version }]);
}

function summaryOf({ outcomes }: Readings): string {
  const problems = groupBy(outcomes, ({ problem }) => problem);
  problems.delete(null);
  const gaps = Array.from(problems, ([problem, list]) => `${formatCount(list.length)} ${problem}`).sort();
  const read = `Read the SQL of ${formatCount(outcomes.length)} writes and definitions`;
  return gaps.length > 0 ? `${read}; with gaps: ${gaps.join(', ')}` : read;
}

/** Reads the statements and definitions that are due, in batches of their own. */
export async function readStoredSql(store: Store, options: ReadingOptions = {}): Promise<BatchReport[]> {
  const { progress, signal, reader = packageJson.version } = options;
  const { engine } = store;
  const [mark] = await queryAll(engine, statement('sync/sql/mark'), { reader }, markRow);
  if (mark.texts === 0 || mark.since >= mark.version) return [];
  const basis = { ...mark, reader };
  const reports: BatchReport[] = [];
  for await (const subjects of dueSubjects(engine, basis)) {
    signal?.throwIfAborted();
    const readings = await readSubjects(engine, basis.version, subjects);
    const stored = await store.write((transaction) => storeReadings(transaction, readings, basis));
    if (!stored) return [...reports, ...(await readStoredSql(store, options))];
    reports.push(...stored);
    progress?.(summaryOf(readings));
  }
  return reports;
}
