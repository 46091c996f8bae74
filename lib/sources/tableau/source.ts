/** Tableau: workbooks and data sources, plain or packaged. */
import path from 'node:path';
import { dashboardName, foldCase, nodeKey, outsideProcessName, outsideTableName } from '@/lib/model/names';
import { groupBy } from '@/lib/model/multimap';
import { Allowance } from '@/lib/sources/bi/allowance';
import { consumerOf, type View } from '@/lib/sources/bi/consumer';
import { derived, type Consumer, type DerivedDataset, type Publication } from '@/lib/sources/bi/facts';
import { partOfName, Register } from '@/lib/sources/bi/register';
import { decoded, isProseOrCode, textOf } from '@/lib/sources/files/text';
import { inFile } from '@/lib/sources/files/walk';
import type { XmlElement } from '@/lib/sources/files/xml';
import { zipEntries } from '@/lib/sources/files/zip';
import type { Context, Reading, Source, SourceFile } from '@/lib/sources/source';
import { DataSource } from './data-source';
import { anywhereIn, below, readDocument } from './document';
import { publishedName } from './relations';
import { sheetView } from './sheets';

const DOCUMENT = /^[^/]+\.t(?:wb|ds)$/i;
const ENDING = /\.t(?:wb|ds)x?(?:\.gz)?$/i;
const ROOT =
  /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*){0,9}<(workbook|datasource)\s[^>]*(?:source-build|source-platform|tableausoftware)/;

const isPackage = ({ entries = [] }: SourceFile): boolean =>
  entries.filter((name) => DOCUMENT.test(name)).length === 1;

async function documentIn(file: SourceFile): Promise<XmlElement> {
  if (!file.entries) return readDocument(textOf(file.file));
  for await (const { name, bytes } of zipEntries(file.file.path))
    if (DOCUMENT.test(name)) return readDocument(decoded(bytes()));
  throw new Error('the package holds no workbook or data source.');
}

/** Gives each a name of its own among those that `taken` holds. */
function distinct(wanted: string, taken: Set<string>): string {
  let name = partOfName(wanted);
  for (let count = taken.size + 1; taken.has(foldCase(name)); count++)
    name = `${partOfName(wanted)} (${count})`;
  taken.add(foldCase(name));
  return name;
}

function sourcesOf(root: XmlElement, name: string): Map<string, DataSource> {
  const sources = new Map<string, DataSource>();
  if (root.name === 'datasource')
    return sources.set('', new DataSource(publishedName(name), name, root, [], sources));
  const used = groupBy(
    below(root, 'worksheets', 'worksheet', 'table', 'view', 'datasource-dependencies'),
    ({ attributes }) => attributes.datasource,
  );
  const taken = new Set<string>();
  for (const element of below(root, 'datasources', 'datasource')) {
    const { name: id = '', caption } = element.attributes;
    const own = distinct(caption || id, taken);
    sources.set(
      id,
      new DataSource(outsideTableName('tableau', name, own), own, element, used.get(id) ?? [], sources),
    );
  }
  return sources;
}

function consumersOf(
  root: XmlElement,
  name: string,
  sources: Map<string, DataSource>,
  allowance: Allowance,
): Consumer[] {
  const taken = new Set<string>();
  const consumer = (title: string, views: View[], isTitled: boolean): Consumer => {
    const own = distinct(title, taken);
    return consumerOf(
      { name: dashboardName('tableau', `${name}/${own}`), label: `${own} (${name})` },
      views,
      isTitled,
      allowance,
    );
  };
  const sheets = new Map(
    below(root, 'worksheets', 'worksheet').map((sheet) => [sheet.attributes.name, sheetView(sheet, sources)]),
  );
  const dashboards = below(root, 'dashboards', 'dashboard').flatMap((dashboard) => {
    const shown = new Set(
      anywhereIn(dashboard, 'zone').flatMap(({ attributes }) => sheets.get(attributes.name) ?? []),
    );
    return shown.size === 0 ? [] : [{ title: dashboard.attributes.name ?? '', views: [...shown] }];
  });
  return [
    ...Array.from(sheets.values(), (view) => consumer(view.title, [view], false)),
    ...dashboards.map(({ title, views }) => consumer(title, views, true)),
  ];
}

async function publish(
  root: XmlElement,
  name: string,
  process: string,
  context: Context,
): Promise<Publication> {
  const allowance = new Allowance();
  const sources = sourcesOf(root, name);
  const datasets: DerivedDataset[] = [];
  const remarks: string[] = [];
  for (const [id, source] of sources) {
    if (id === 'Parameters') continue;
    datasets.push(derived(await source.read(context), allowance));
    const published = source.published && publishedName(source.published);
    if (published && !(nodeKey(published) in (await context.schemasOf([published]))))
      remarks.push(
        `Data source ${source.caption}: it is published, so its tables are not in this file. Import its .tds or .tdsx too.`,
      );
  }
  const consumers = consumersOf(root, name, sources, allowance);
  return { process: { name: process, label: `${name} (queries)` }, datasets, consumers, remarks };
}

async function readFile(file: SourceFile, register: Register, context: Context): Promise<Reading> {
  const { input } = file;
  const root = await documentIn(file);
  const isWorkbook = root.name === 'workbook';
  if (!isWorkbook && root.name !== 'datasource')
    throw new Error('it is XML, but no Tableau workbook or data source.');
  const stem = path.basename(input.identity).replace(ENDING, '');
  // The server makes an address of a name by leaving out its spaces and signs.
  const name = isWorkbook
    ? stem
    : (below(root, 'repository-location').at(0)?.attributes.id ?? stem.replace(/[^\p{L}\p{N}_-]/gu, ''));
  const marks = [...sourcesOf(root, name)].flatMap(([id, { names }]) =>
    names.map((field) => `${id}/${field}`),
  );
  const nodeOf = (own: string): string =>
    outsideProcessName('tableau', ...(isWorkbook ? [] : ['datasources']), own);
  const noun = isWorkbook ? 'workbook' : 'data source';
  return register.read({ input, noun, name, place: input.identity, marks, nodeOf }, (own) =>
    publish(root, own, nodeOf(own), context),
  );
}

export const tableau: Source = {
  format: 'tableau',
  recognises(file) {
    const name = path.basename(file.input.path);
    return (
      ENDING.test(name) || isPackage(file) || (!isProseOrCode(name) && ROOT.test(file.start.slice(0, 4096)))
    );
  },
  async *read(files, context) {
    const register = new Register(context);
    // Workbooks last, since they may use the published data sources.
    const isLate = ({ input }: SourceFile): number => Number(!/\.tdsx?$/i.test(input.path));
    for (const file of files.toSorted((first, second) => isLate(first) - isLate(second)))
      yield await inFile(file.input.path, () => readFile(file, register, context));
  },
};
