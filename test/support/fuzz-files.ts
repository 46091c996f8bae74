/** Damages a source's files at random. It may refuse them with a reason, but may not crash or hang. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { Problem } from '@/lib/model/errors';
import { noFacts, type Write } from '@/lib/model/facts';
import { recognise, type Content } from '@/lib/sources/files/recognise';
import { inFile, listFiles } from '@/lib/sources/files/walk';
import type { Context, Source, SourceFile } from '@/lib/sources/source';
import { readSql, tablesIn } from '@/lib/sql-lineage/read-sql';
import { runs } from '@/test/properties/settings';

/** How the engine words a fault of ours. */
const CRASH =
  /Cannot (read prop|destructure|convert|set|use)|is not (a function|iterable|defined)|call stack|Invalid (array|string|time)/;
const TOKEN = /"(?:[^"\\\n]|\\.)*"|\w+|\s+|[^]/g;
const ODD = [
  '',
  'null',
  '0',
  '-1',
  '1e999',
  '[]',
  '{}',
  '""',
  '"__proto__"',
  'constructor',
  '(',
  '"',
  '\0',
  '\n',
];

const edit = fc.record({
  how: fc.constantFrom('odd', 'odd', 'copy', 'copy', 'copy', 'delete', 'repeat', 'cut'),
  places: fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat())),
  odd: fc.constantFrom(...ODD),
});

function damaged(text: string, edits: (typeof edit extends fc.Arbitrary<infer Edit> ? Edit : never)[]) {
  const tokens: string[] = text.match(TOKEN) ?? [];
  for (const { how, places, odd } of edits) {
    const [here, there] = places.map((place) => place % (tokens.length || 1));
    if (how === 'odd') tokens[here] = odd;
    // A token of its own kind, so that the file mostly still parses.
    if (how === 'copy')
      tokens[here] = tokens.slice(there).find((each) => each[0] === tokens[here]?.[0]) ?? '';
    if (how === 'delete') tokens.splice(here, 1 + (there % 40));
    if (how === 'repeat')
      tokens[here] = tokens
        .slice(here, here + 1 + (there % 8))
        .join('')
        .repeat(2000);
    if (how === 'cut') tokens.length = here;
  }
  return tokens.join('');
}

export const plainContext: Context = {
  at: Date.UTC(2026, 0, 1),
  defaults: {},
  definitionsOf: async () => [],
  schemasOf: async () => ({}),
  readSql: async (text, options) => readSql(text, options),
  tablesIn: async (text, options) => tablesIn(text, options),
  progress: () => undefined,
};

/** What a source says of these files, without a store. */
export async function readWith(
  source: Source,
  files: Record<string, string | Buffer>,
  context = plainContext,
) {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-test-'));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), content);
    }
    const own: SourceFile[] = [];
    for (const input of await listFiles([folder], folder)) {
      const content = await inFile(input.path, () => recognise(input));
      if (content.type === 'source' && content.source === source) own.push(content.file);
    }
    const read = { ...noFacts(), unread: [] as string[], records: 0 };
    if (own.length === 0) return read;
    for await (const { facts, unread, records } of source.read(own, context)) {
      for (const [list, items] of Object.entries({ ...facts, unread }))
        Reflect.get(read, list).push(...items);
      read.records += records;
    }
    return read;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** `pack` makes the files of the damaged texts, such as a zip archive. */
export async function fuzzFiles(
  source: Source,
  files: Record<string, string>,
  pack: (texts: Record<string, string>) => Record<string, string | Buffer> = (texts) => texts,
) {
  await fuzz(files, (texts) => readWith(source, pack(texts)));
}

/** For a reader that is no `Source`: `read` gives the writes of what the file is recognised as. */
export async function fuzzContent(name: string, text: string, read: (content: Content) => Promise<Write[]>) {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-test-'));
  await fuzz({ [name]: text }, async (texts) => {
    writeFileSync(path.join(folder, name), texts[name]);
    const [input] = await listFiles([folder], folder);
    return { writes: await inFile(name, async () => read(await recognise(input))), unread: [] };
  }).finally(() => rmSync(folder, { recursive: true }));
}

async function fuzz(
  files: Record<string, string>,
  read: (texts: Record<string, string>) => Promise<{ writes: Write[]; unread: string[] }>,
) {
  expect((await read(files)).writes).not.toEqual([]);
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  const survives = fc.asyncProperty(fc.constantFrom(...Object.keys(files)), edits, async (name, edits) => {
    const told = await read({ ...files, [name]: damaged(files[name], edits) }).then(
      ({ unread }) => unread.join(),
      (error: unknown) => {
        expect(error).toBeInstanceOf(Problem);
        return String(error);
      },
    );
    expect(told).not.toMatch(CRASH);
  });
  await fc.assert(survives, runs(150));
}

/** The flows that have a source, each once, as `direct a.x -> b.y`. */
export function edgesIn({ writes }: Pick<ReturnType<typeof noFacts>, 'writes'>) {
  const end = (dataset: string, column: string | null) => (column ? `${dataset}.${column}` : dataset);
  const edges = writes
    .flatMap(({ flows }) => flows)
    .flatMap(({ kind, source, sourceColumn, target, targetColumn }) =>
      source === null ? [] : `${kind} ${end(source, sourceColumn)} -> ${end(target, targetColumn)}`,
    );
  return [...new Set(edges)].sort();
}
