import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runs } from '@/test/properties/settings';
import { fuzzFiles, readWith } from '@/test/support/fuzz-files';
import { zipOf } from '@/test/support/zip';
import { sectionsOf } from './dsx-sections';
import {
  derivationsOf,
  edgesOf,
  oracle,
  TRANSFORMER,
  xmiJob,
  xmlExport,
  dsxParameterSet,
  list,
} from './fixtures';
import { datastage } from './source';
import { dsxHeader, dsxJob, type JobSketch } from './write-dsx';

const job: JobSketch = {
  name: 'J',
  parameters: { Dir: '/out' },
  stages: {
    A: oracle({ SelectStatement: 'SELECT K, V FROM A' }),
    B: oracle('B'),
    X: { ...TRANSFORMER, variables: { sv: 'If b.N = "\\" Then\n"é"\nElse a.V' } },
    S: { type: 'PxSort', properties: { key: list('key', 'Été') } },
    F: { type: 'PxSequentialFile' },
  },
  links: {
    a: { from: 'A', to: 'X', columns: ['K', 'V'] },
    b: { from: 'B', to: 'X', role: 'reference', columns: [{ Name: 'I', KeyExpression: 'a.K' }, 'N'] },
    x: { from: 'X', to: 'S', columns: ['Été = sv'], output: { Constraint: 'a.K > 0' } },
    f: { from: 'S', to: 'F', columns: ['Z = x.Été'], writes: { file: list('file', '#Dir#/f') } },
  },
};
const EDGES = [
  'A.K > F filter',
  'A.K > F join',
  'A.V > F sort',
  'A.V > F.Z transformed',
  'B.I > F join',
  'B.N > F condition',
  'B.N > F sort',
].map((edge) => edge.replace('> F', '> file:///out/f'));
const text = dsxHeader('P') + dsxJob(job);
const inCodePage = (name: string) => dsxHeader('P', name) + dsxJob(job);
const isx = (pjb: string) => zipOf({ 'META-INF/IS-MANIFEST.MF': '<manifest/>', 'HOST/P/Jobs/J.pjb': pjb });
const read = (content: string | Buffer, name = 'export') => readWith(datastage, { [name]: content });

it.each<[string, string | Buffer]>([
  ['a .dsx', text],
  ['line feeds and no indentation', text.replace(/\r\n */g, '\n').trim()],
  ['carriage returns', text.replaceAll('\r\n', '\r')],
  ['gzip', gzipSync(text)],
  ['the code page of its header', Buffer.from(inCodePage('CP1252'), 'latin1')],
  ['the header ENGLISH', Buffer.from(inCodePage('ENGLISH'), 'latin1')],
  ['UTF-8 with its mark', `\ufeff${inCodePage('CP1252')}`],
  ['UTF-16', Buffer.from(`\ufeff${inCodePage('CP1252')}`, 'utf16le')],
  ['the pins of version 7', text.replace(/(Partner "\w+)\|\w+/g, '$1')],
  [
    'code that quotes its grammar',
    `${text}COMMENT x\r\nBEGIN DSROUTINES\r\n Source =+=+=+=\r\nEND DSROUTINES\r\nBEGIN DSJOB\r\n=+=+=+=\r\nEND DSROUTINES\r\n`,
  ],
  ['an .isx', isx(xmiJob('P', job))],
  ['an XML export', xmlExport('P', job)],
])('reads the same from %s', async (_, content) => {
  const facts = await read(content);
  expect([edgesOf(facts), facts.unread, facts.writes[0].process]).toEqual([
    EDGES,
    [],
    'process://datastage/P/J',
  ]);
  expect(derivationsOf(facts)[0].steps.find(({ name }) => name === 'sv')?.expression).toBe(
    job.stages.X.variables?.sv,
  );
});

it.each([
  ['CP1251', [0xc6], 'Ж'],
  ['CP1252', [0x80], '€'],
  ['CP949', [0xb0, 0xa1], '가'],
])('decodes %s', async (name, bytes, letter) => {
  const content = inCodePage(name)
    .replace(/é/gi, 'e')
    .replace('/out', `/${String.fromCharCode(...bytes)}`);
  expect((await read(Buffer.from(content, 'latin1'))).writes[0].flows[0].target).toBe(`file:///${letter}/f`);
});

it.each<[string, string | Buffer]>([
  ['cut short or damaged: the DSJOB on line 6', text.slice(0, -200)],
  ['DSJOB on line 6 has no END', text.replace('END DSJOB', '') + dsxJob(job)],
  ['was not begun', text.replace('BEGIN DSJOB', '')],
  ['"EBCDIC", is not a known', inCodePage('EBCDIC')],
  ['are not utf-8', Buffer.from(text, 'latin1')],
  ['cut short, or is not well-formed', xmlExport('P', job).slice(0, -200)],
  ['zip archive is damaged', isx(xmiJob('P', job)).subarray(0, 500)],
  ['J.pjb: it is not well-formed', isx(xmiJob('P', job).slice(0, -200))],
])('refuses a file with "%s"', async (words, content) => {
  await expect(read(content, 'a.isx')).rejects.toThrow(words);
});

it('leaves prose that quotes an export, and other archives', async () => {
  expect((await readWith(datastage, { 'README.md': text, 'a.zip': zipOf({ 'a.pjb': '' }) })).records).toBe(0);
});

it('reads the later of two versions of a job, in whichever file', async () => {
  const later = dsxHeader('P') + dsxJob({ ...job, modified: '2026-02-01', parameters: { Dir: '/new' } });
  const { writes, unread } = await readWith(datastage, {
    'a.dsx': text,
    'b.dsx': later,
    'c.dsx': text,
    'd.dsx': later,
  });
  expect(writes.map(({ flows }) => flows[0].target)).toEqual(['file:///new/f']);
  expect(unread).toEqual(Array(2).fill(expect.stringContaining('A later version')));
});

it('finds the same sections wherever the chunks end', async () => {
  const bytes = Buffer.from(text + dsxParameterSet('Set', { A: 'a\nEND DSPARAMETERSETS' }));
  const sections = async (cuts: number[]) => {
    async function* chunks() {
      for (const [place, cut] of [0, ...cuts].entries()) yield bytes.subarray(cut, cuts[place]);
    }
    const found = [];
    for await (const { pieces, ...rest } of sectionsOf(chunks(), new Set(['DSJOB', 'DSPARAMETERSETS'])))
      found.push({ ...rest, text: pieces.join('') });
    return found;
  };
  const whole = await sections([]);
  expect(whole).toHaveLength(2);
  const cuts = fc.array(fc.noBias(fc.integer({ min: 20, max: bytes.length })), {
    maxLength: 300,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(
      cuts,
      async (cuts) => void expect(await sections(cuts.sort((a, b) => a - b))).toEqual(whole),
    ),
    runs(30),
  );
});

it('survives damage to any form', async () => {
  const files = {
    'a.dsx': text + dsxParameterSet('Set', { A: 'a' }),
    'b.xml': xmlExport('Q', job),
    'c.isx': xmiJob('R', job),
  };
  await fuzzFiles(datastage, files, (texts) => ({ ...texts, 'c.isx': isx(texts['c.isx']) }));
});
