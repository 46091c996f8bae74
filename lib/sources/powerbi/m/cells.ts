/** Reads and changes the cells of a table, which are its columns. */
import { passed, stepped, type Trail } from '@/lib/sources/bi/trail';
import { withoutSecretTexts } from './secrets';
import {
  cellOf,
  decidedBy,
  scalar,
  spellingIn,
  textOf,
  trailOf,
  type Site,
  type Table,
  type Value,
} from './values';

export type Cell = [name: string, value: Value];

export const trailsOf = (table: Table, names: string[]): Trail[] =>
  names.map((name) => trailOf(cellOf(table, name)));
export const oneRow = (table: Table): Value => ({ is: 'row', table });
export const rowOf = (table: Table): Value => ({ is: 'row', table, isCurrent: true });
export const isListed = ({ rest, otherwise }: Table): boolean => rest.length === 0 && !otherwise;

/** The step fails without these columns, whether or not anything uses them later. */
export function needing(table: Table, names: string[]): Table {
  const cells = names.map((name) => cellOf(table, name));
  const bare = cells.flatMap((cell) => (cell.is === 'scalar' && cell.trail.column ? cell.trail : []));
  return decidedBy(table, 'idle', bare);
}

export function changed(table: Table, removed: string[], added: Cell[]): Table {
  const columns = new Map(table.columns);
  for (const name of removed) columns.delete(spellingIn(table, name));
  for (const [name, value] of added) columns.set(name, value);
  const rest = table.rest.map((each) => ({ ...each, except: new Set([...each.except, ...removed]) }));
  return { ...needing(table, removed), columns, rest };
}

export const only = (table: Table, cells: Cell[]): Table => ({
  ...table,
  columns: new Map(cells),
  rest: [],
  otherwise: undefined,
});

export const selected = (table: Table, names: string[]): Table =>
  only(
    needing(table, names),
    names.map((name) => [name, cellOf(table, name)]),
  );

/** A table, row or file in a cell stays what it is, for the step that opens it. */
export function made(name: string, expression: string, value: Value, { step }: Site): Cell {
  if (value.is !== 'scalar' && value.is !== 'list') return [name, value];
  const shown = { name, within: `step ${step}`, expression: withoutSecretTexts(expression) };
  return [name, scalar(stepped(shown, trailOf(value)))];
}

export const reworked = (table: Table, names: string[]): Value =>
  scalar(passed('transformed', trailsOf(table, names)));

export const eachName = (value: Value): Value[] => (value.is === 'list' ? value.items : [value]);

/** `{name, …}` or a list of those. */
export const eachPair = (value: Value): Value[] =>
  value.is === 'list' && textOf(value.items[0]) === undefined ? value.items : [value];

export function entriesOf(value?: Value): { name: string; others: Value[]; text: string }[] | undefined {
  if (value?.is !== 'list') return undefined;
  const entries = eachPair(value).map((entry) => {
    if (entry.is !== 'list') return { name: textOf(entry), others: [], text: '' };
    return { name: textOf(entry.items[0]), others: entry.items.slice(1), text: entry.text ?? '' };
  });
  return entries.every(
    (entry): entry is (typeof entries)[number] & { name: string } => entry.name !== undefined,
  )
    ? entries
    : undefined;
}
