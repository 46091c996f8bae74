/** IBM DataStage exports. Each file is read twice: first for what jobs share, then job by job. */
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { formatCount } from '@/lib/model/wording';
import { bytesOf, decoded, isProseOrCode, type TextFile } from '@/lib/sources/files/text';
import { eachInFile, inFile } from '@/lib/sources/files/walk';
import type { Context, Reading, Source, SourceFile } from '@/lib/sources/source';
import { assetsInDsx } from './dsx';
import { assetsInIsx, ISX_MANIFEST } from './isx';
import { readJob } from './job-facts';
import { Library } from './library';
import type { Asset } from './records';
import { assetsInXml } from './xml-export';

const DSX_START = /^\s*(?:COMMENT.*[\r\n]\s*)?BEGIN (?:HEADER|DSJOB)[ \t]*[\r\n]/;
const XML_START = /^\s*(?:<[?!][^>]*>\s*){0,8}<DSExport[\s>]/;
const XML_ENCODING = /^<\?xml[^>]*encoding=["'](?!utf)([\w-]+)/i;
const CHUNK_BYTES = 2 ** 20;
const PROGRESS_MS = 2000;

function formOf({ input, start, entries }: SourceFile): 'dsx' | 'isx' | 'xml' | undefined {
  // A damaged archive has no entries, and must not be skipped as some other zip.
  if (entries) return entries.includes(ISX_MANIFEST) || /\.isx$/i.test(input.path) ? 'isx' : undefined;
  if (/\.dsx(?:\.gz)?$/i.test(input.path) && start.startsWith('BEGIN ')) return 'dsx';
  if (isProseOrCode(basename(input.path))) return undefined;
  return DSX_START.test(start) ? 'dsx' : XML_START.test(start) ? 'xml' : undefined;
}

async function* largeChunks({ path, gzip }: TextFile): AsyncGenerator<Buffer> {
  yield* gzip ? bytesOf(path, gzip) : createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

function readerOf(source: SourceFile): AsyncGenerator<Asset> {
  const { file, start } = source;
  const form = formOf(source);
  if (form === 'isx') return assetsInIsx(file.path);
  if (form === 'dsx') return assetsInDsx(file, largeChunks(file));
  const declared = file.encoding === 'utf-8' ? XML_ENCODING.exec(start)?.[1] : undefined;
  return assetsInXml(decoded(largeChunks(file), declared ?? file.encoding));
}

const assetsIn = (source: SourceFile): AsyncGenerator<Asset> =>
  eachInFile(source.input.path, readerOf(source));

async function* read(files: SourceFile[], context: Context): AsyncGenerator<Reading> {
  const library = new Library(new Map(Object.entries(context.defaults.variables ?? {})));
  let lastTold = performance.now();
  const tell = (message: () => string): void => {
    if (performance.now() - lastTold < PROGRESS_MS) return;
    lastTold = performance.now();
    context.progress(message());
  };

  let [place, jobs, done] = [0, 0, 0];
  for (const file of files) {
    for await (const asset of assetsIn(file)) {
      await inFile(file.input.path, async () => library.add(asset, place++));
      if (asset.kind === 'job') jobs++;
      tell(() => `Looking through ${file.input.path}: ${formatCount(jobs)} DataStage jobs so far`);
    }
  }

  place = 0;
  for (const file of files) {
    const { input } = file;
    const nothing: Reading = { input, records: 1, facts: {}, unread: [] };
    const first = place;
    for await (const asset of assetsIn(file)) {
      const newest = library.newestOf(asset);
      const isCurrent = newest?.place === place++;
      if (asset.kind !== 'job') yield nothing;
      else if (isCurrent)
        yield { ...nothing, ...(await inFile(input.path, () => readJob(asset, library, context))) };
      else if (newest?.modified === asset.modified) yield nothing;
      else
        yield {
          ...nothing,
          unread: [`Job ${asset.name}: A later version in this import is read instead.`],
        };
      if (asset.kind === 'job') done++;
      tell(() => `Read ${formatCount(done)} of ${formatCount(jobs)} DataStage jobs`);
    }
    if (place === first)
      yield { ...nothing, records: 0, unread: ['It holds no job, shared container or parameter set.'] };
  }
}

export const datastage: Source = {
  format: 'datastage',
  recognises: (file) => formOf(file) !== undefined,
  read,
};
