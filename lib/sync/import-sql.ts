/** The SQL files of an import: read together before the batch, and compared in it with what they said before. */
import { z } from 'zod';
import { noFacts, type Facts, type Flow } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { nodeKey } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { pause } from '@/lib/model/turns';
import { declaration, declarationName } from '@/lib/sources/declared/edges';
import { comparePaths, type InputFile } from '@/lib/sources/files/walk';
import type { SqlDefaults } from '@/lib/sources/sql/defaults';
import { carriedOver, type Derived, type FileCode, type FilesCode } from '@/lib/sources/sql/file-code';
import { distinctFlows, flowsOfStored } from '@/lib/sources/sql/flows';
import { inWorker } from '@/lib/sql-reader/pool';
import { packedLists } from '@/lib/store/packed';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { ImportSchemas } from './import-schemas';
import type { ImportTime } from './import-tables';

const statedRow = z.object({ process: z.string(), target: z.string(), body: z.string() });

interface Kept {
  path: string;
  dataset: string;
}

interface SqlText {
  input: InputFile;
  text: string;
}

export interface ReadSql extends Pick<FilesCode, 'schemas'> {
  files: (FileCode & { input: InputFile })[];
  /** The tables of which a catalog says more than code can. */
  listed: Set<string>;
}

/** `admit` throws if the sender may not name those datasets. It is asked before any schema is fetched. */
export async function readSqlFiles(
  unordered: SqlText[],
  known: ImportSchemas,
  defaults: SqlDefaults,
  admit: (input: InputFile, names: string[]) => void,
): Promise<ReadSql> {
  if (unordered.length === 0) return { files: [], schemas: {}, listed: new Set() };
  const texts = unordered.toSorted((a, b) => comparePaths(a.input.identity, b.input.identity));
  const surveyed = await inWorker(
    'surveyFiles',
    texts.map(({ text }) => text),
    defaults,
  );
  surveyed.forEach(({ needs }, place) => admit(texts[place].input, needs));
  const { schemas, listed } = await known.of(surveyed.flatMap(({ needs }) => needs));
  // Or an edited CREATE TABLE IF NOT EXISTS would yield to its own earlier version.
  const outdated = new Set(surveyed.flatMap(({ creates }) => creates.filter((key) => !listed.has(key))));
  const given = Object.fromEntries(Object.entries(schemas).filter(([key]) => !outdated.has(key)));
  const code = await inWorker('readCode', surveyed, { ...defaults, schemas: given });
  const files = code.files.map((file, place) => ({ ...file, input: texts[place].input }));
  // A statement may be read with schemas that was refused without.
  for (const { input, names } of files) admit(input, names);
  return { files, schemas: code.schemas, listed };
}

async function statedAt(store: Reader, processes: string[], at: Instant): Promise<Map<string, Derived[]>> {
  const found: z.infer<typeof statedRow>[][] = [];
  for (const names of packedLists(processes))
    found.push(await queryAll(store, statement('sync/import/stated-code'), { names, at }, statedRow));
  return groupBy(found.flat(), ({ process }) => process);
}

function areSame(first: Derived[], second: Derived[]): boolean {
  const textOf = ({ target, body }: Derived): string => nodeKey(target) + body;
  const keys = new Set(first.map(textOf));
  return first.length === second.length && second.every((each) => keys.has(textOf(each)));
}

async function flowsOfFile(derived: Derived[]): Promise<Flow[]> {
  const flows: Flow[] = [];
  for (const alike of groupBy(derived, ({ target }) => nodeKey(target)).values()) {
    const stated: Flow[][] = [];
    for (const { target, body } of alike) {
      stated.push(flowsOfStored(target, body));
      await pause();
    }
    for (const flow of distinctFlows(stated.flat())) flows.push(flow);
  }
  return flows;
}

export async function sqlFacts(
  store: Reader,
  revision: number,
  { files, schemas, listed }: ReadSql,
  { asOf, now }: ImportTime,
): Promise<{ facts: Facts; kept: Kept[] }> {
  const at = asOf ?? now;
  const facts = noFacts();
  const kept: Kept[] = [];
  const processes = files.map(({ input }) => declarationName(input.identity));
  const stated = await statedAt(store, processes, at);
  for (const [place, file] of files.entries()) {
    const { path, identity } = file.input;
    const earlier = stated.get(processes[place]) ?? [];
    const carried = carriedOver(earlier, file);
    for (const dataset of new Set(carried.map(({ target }) => target))) kept.push({ path, dataset });
    const derived = [...file.derived, ...carried];
    // A date is a fact of its own: it ends a version that is imported later for an earlier time.
    if (asOf === undefined && areSame(earlier, derived)) continue;
    const { write, label } = declaration(identity, await flowsOfFile(derived), at, revision);
    facts.writes.push({ ...write, origin: 'code' });
    facts.attributes.push(label);
  }

  const created = new Map(files.flatMap((file) => file.created).map((each) => [nodeKey(each.dataset), each]));
  for (const [key, { dataset, kind }] of created)
    if (!listed.has(key)) facts.attributes.push({ node: dataset, name: 'kind', value: kind, at });
  for (const [dataset, columns] of Object.entries(schemas)) {
    if (listed.has(nodeKey(dataset))) continue;
    for (const [position, { name, type = null }] of columns.entries())
      facts.columns.push({ dataset, column: name, position, type, comment: null, at });
    await pause();
  }
  return { facts, kept };
}
