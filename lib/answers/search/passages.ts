/** What of an attribute or a derivation is searched. */
import { stepsOf } from '@/lib/answers/derivation-steps';
import type { SearchedText } from '@/lib/answers/shapes/search';
import type { SqlStep } from '@/lib/answers/shapes/sql';
import type { Derivation, DerivedColumn } from '@/lib/model/derivation';
import { columnSpelling, foldCase } from '@/lib/model/names';
import type { Tag } from '@/lib/model/tags';
import { unpack } from '@/lib/store/packed';
import type { Passage } from './lexicon';

/** The last ones on the way to a column. Each of many columns may have all the steps of a long chain. */
const MOST_STEPS = 32;

/** By an attribute's name without its author. `queries/search/described.sql` reads these. */
export const TEXT_OF_ATTRIBUTE: Record<string, SearchedText> = {
  table_tags: 'tag',
  column_tags: 'tag',
  owner: 'owner',
  comment: 'comment',
  columns: 'comment',
  reported_columns: 'comment',
};

/** The tag that a passage spells. */
export function tagIn(text: string): Tag {
  const [name, ...value] = text.split('=');
  return { name, value: value.join('=') || null };
}

export function passagesOfAttribute(name: string, value: string): Passage[] {
  if (TEXT_OF_ATTRIBUTE[name] === 'tag')
    return unpack(value).map(([column, key, said]) => ({
      column: name === 'column_tags' ? columnSpelling(column) : '',
      text: said ? `${key}=${said}` : key,
    }));
  if (name.endsWith('columns'))
    return unpack(value).map(([, column, , text = '']) => ({ column: columnSpelling(column), text }));
  return value === '' ? [] : [{ column: '', text: value }];
}

/** As `o.amount` does for `amount`, which the search of names finds. */
function onlyRepeatsName({ name, expression }: SqlStep): boolean {
  return /^(?:\w+\.)*(\w+)$/.exec(foldCase(expression))?.[1] === foldCase(name);
}

export function passagesOfColumn(derivation: Derivation, column: DerivedColumn): Passage[] {
  const steps = stepsOf(derivation, [column]).filter((step) => !onlyRepeatsName(step));
  const texts = [...steps.slice(-MOST_STEPS).map(({ expression }) => expression), column.formula ?? []];
  return Array.from(new Set(texts.flat()), (text) => ({ column: column.name, text }));
}
