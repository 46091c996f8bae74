/** A step that allows a column to be missing does not show, by naming one, that its table has it. */
import { lost } from '@/lib/sources/bi/trail';
import {
  BLANK,
  cellOf,
  constantOf,
  isAbsent,
  scalar,
  spelledOut,
  spellingIn,
  trailOf,
  type Site,
  type Table,
  type Value,
} from './values';

/** Each at its number in M. */
export const MISSING_FIELD = ['MissingField.Error', 'MissingField.Ignore', 'MissingField.UseNull'];

const choiceOf = (option?: Value): string | undefined => MISSING_FIELD[Number(constantOf(option))];

export const allowsMissing = (option?: Value): boolean =>
  !isAbsent(option) && choiceOf(option) !== 'MissingField.Error';

/** The table with a cell for each of the names, but for those that are known to be missing and are `ignored`. */
export async function withMissing(
  given: Table,
  names: string[],
  option: Value | undefined,
  site: Site,
): Promise<{ table: Table; ignored: Set<string> }> {
  const table = await spelledOut(given, site);
  const [columns, ignored] = [new Map(table.columns), new Set<string>()];
  const gap = `step ${site.step} allows missing columns, and without a schema it is unknown which are there.`;
  for (const name of names) {
    if (table.columns.has(spellingIn(table, name))) continue;
    if (table.otherwise || table.rest.some(({ except }) => !except.has(name)))
      columns.set(name, scalar(lost(gap, [trailOf(cellOf(table, name))])));
    else if (choiceOf(option) === 'MissingField.Ignore') ignored.add(name);
    else columns.set(name, BLANK);
  }
  return { table: { ...table, columns }, ignored };
}
