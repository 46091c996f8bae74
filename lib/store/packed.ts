import { chunksOf } from '@/lib/model/chunks';
/** Reads what `sql/fragments/packed.sql` wrote: records of fields. */
export function unpack(value: string | undefined): string[][] {
  return value ? value.split('\x1e').map((record) => record.split('\x1f')) : [];
}

/** The same form, for a statement's parameter. */
export const pack = (records: (string | number)[][]): string =>
  records.map((fields) => fields.join('\x1f')).join('\x1e');

/** So that they fit one parameter. */
const NAMES_PER_STATEMENT = 1000;

/** The names in packed lists, one for each statement. */
export function* packedLists(names: string[]): Generator<string> {
  for (const some of chunksOf(names, NAMES_PER_STATEMENT)) yield pack(some.map((name) => [name]));
}
