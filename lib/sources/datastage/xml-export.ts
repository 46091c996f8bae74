/** The XML form of an export, which has the records of a `.dsx` as elements. It is streamed, being as large. */
import { SaxesParser } from 'saxes';
import { Problem } from '@/lib/model/errors';
import { addTo } from '@/lib/model/multimap';
import {
  kindOfJob,
  MAX_ASSET_BYTES,
  modifiedOf,
  newRecord,
  parameterSets,
  unescaped,
  type Asset,
  type DsRecord,
  type Fields,
} from './records';

const MAX_DEPTH = 32;
const SECTIONS = new Set(['Job', 'SharedContainer', 'ParameterSets']);

function assetsOf(section: string, fields: Fields, project: string, records: DsRecord[]): Asset[] {
  if (section === 'ParameterSets') return parameterSets(project, records);
  const name = fields.get('Identifier');
  if (!name) throw new Error(`a ${section} has no Identifier.`);
  const kind = section === 'Job' ? kindOfJob(records) : 'container';
  return [{ kind, project, name, modified: modifiedOf(fields), records: () => records }];
}

export async function* assetsInXml(text: AsyncIterable<string>): AsyncGenerator<Asset> {
  const parser = new SaxesParser();
  const ready: Asset[] = [];
  let [project, collection, value, depth, lastEnd] = ['', '', '', 0, 0];
  let records: DsRecord[] | undefined;
  let subrecord: Fields | undefined;

  parser.on('opentag', ({ name, attributes }) => {
    value = '';
    if (++depth === 2) records = SECTIONS.has(name) ? [] : undefined;
    if (depth > MAX_DEPTH) throw new Problem('too_large', `its XML nests over ${MAX_DEPTH} deep.`);
    if (name === 'Header') project = attributes.ToolInstanceID ?? '';
    if (name === 'Collection') collection = attributes.Name;
    if (name === 'Record') {
      const fields = new Map(Object.entries({ ...attributes, OLEType: `C${attributes.Type}` }));
      records?.push({ ...newRecord(), fields });
    }
    const record = records?.at(-1);
    if (name === 'SubRecord' && record) addTo(record.collections, collection, (subrecord = new Map()));
  });
  parser.on('text', (more) => (value += more));
  parser.on('cdata', (more) => (value += more));
  parser.on('closetag', ({ name, attributes }) => {
    if (name === 'SubRecord') subrecord = undefined;
    if (name === 'Property') {
      const fields = subrecord ?? records?.at(-1)?.fields;
      fields?.set(attributes.Name, attributes.PreFormatted === '1' ? value : unescaped(value));
    }
    if (depth-- === 2 && records) {
      for (const asset of assetsOf(name, new Map(Object.entries(attributes)), project, records))
        ready.push(asset);
      records = undefined;
    }
    if (!records) lastEnd = parser.position;
  });
  parser.on('error', () => {
    throw new Error(`it is cut short, or is not well-formed XML, on line ${parser.line}.`);
  });

  for await (const piece of text) {
    parser.write(piece);
    if (parser.position - lastEnd > MAX_ASSET_BYTES)
      throw new Problem(
        'too_large',
        `the part on line ${parser.line} is over ${MAX_ASSET_BYTES / 2 ** 20} MB long.`,
      );
    yield* ready.splice(0);
  }
  parser.close();
}
