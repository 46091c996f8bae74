/** What every form of export holds: assets made of records, under the names that a `.dsx` gives their fields. */

export type Fields = Map<string, string>;

export interface DsRecord {
  fields: Fields;
  /** Its subrecords, such as `Columns` and `Properties`. */
  collections: Map<string, Fields[]>;
}

export interface Asset {
  kind: 'job' | 'sequence' | 'container' | 'parameters';
  project: string;
  name: string;
  /** Of two versions, the later has the greater. */
  modified: string;
  /** Parses them, which a first look at a file mostly need not do. */
  records(): DsRecord[];
}

/** The most that one job may take in an export, without its compiled code. */
export const MAX_ASSET_BYTES = 64 * 2 ** 20;

const ESCAPE = /\\(?:\(([0-9a-f]{1,4})\)|(["\\]))/gi;

export function newRecord(): DsRecord {
  return { fields: new Map(), collections: new Map() };
}

export function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (_, code?: string, plain?: string) => plain ?? characterOf(code));
}

export function characterOf(hex = ''): string {
  return String.fromCharCode(parseInt(hex, 16));
}

/** One asset for each record of a section of parameter sets. */
export function parameterSets(project: string, records: DsRecord[]): Asset[] {
  return records.map((record) => ({
    kind: 'parameters',
    project,
    name: record.fields.get('Identifier') ?? '',
    modified: modifiedOf(record.fields),
    records: () => [record],
  }));
}

export function modifiedOf(fields: Fields): string {
  return `${fields.get('DateModified') ?? ''} ${fields.get('TimeModified') ?? ''}`;
}

export function kindOfJob(records: DsRecord[]): 'job' | 'sequence' {
  return records.some(({ fields }) => fields.get('OLEType')?.startsWith('CJS')) ? 'sequence' : 'job';
}

export interface ListEntry {
  name: string;
  value: string;
  /** The deeper entries that follow it, such as the functions of a column to aggregate. */
  options: ListEntry[];
}

/** A property of a parallel stage that may repeat. A plain value is a list of one. */
export function listOf(property = ''): ListEntry[] {
  if (!property.includes('\x01'))
    return property.trim() === '' || property.includes('\x02')
      ? []
      : [{ name: '', value: property, options: [] }];
  const list: ListEntry[] = [];
  for (const text of property.split('\x01').slice(1)) {
    const [name, value = ''] = text.replaceAll('\x03', '').split('\x02');
    const entry = { name: name.trim(), value: value.trim(), options: [] };
    (text.startsWith('\x03\x03') ? list.at(-1)?.options : list)?.push(entry);
  }
  return list;
}

export function valuesOf(property?: string): string[] {
  return listOf(property).flatMap(({ value }) => value || []);
}
