/** The tables of a statement that could not be read, as far as their places in it leave no doubt. */
import { wordSet } from '@/lib/sql-lineage/tokens/token';
import { endOfName, isNamed, type Piece } from './pieces';

export interface WrittenName {
  parts: string[];
  link?: string;
}

const ENDS_FROM = wordSet(
  'SELECT WHERE GROUP HAVING ORDER QUALIFY WINDOW SET WHEN FOR CONNECT START MODEL LATERAL INTO RETURNING',
);
const NO_TABLE = wordSet('LATERAL ONLY TABLE FINAL OLD NEW DUAL SYSDUMMY1 SELECT WHERE');

function nameAt(pieces: Piece[], at: number): WrittenName | undefined {
  const end = endOfName(pieces, at);
  if (!isNamed(pieces[at]) || NO_TABLE.has(pieces[end - 1].key)) return undefined;
  const parts = pieces
    .slice(at, end)
    .flatMap((each, place, all) => (each.key !== '.' ? [each.text] : all[place - 1].key === '.' ? [''] : []));
  const link = pieces[end]?.key === '@' ? pieces.slice(end + 1, endOfName(pieces, end + 1)) : undefined;
  return { parts, link: link?.map(({ text }) => text).join('') };
}

export function namedTables(statement: Piece[]): { reads: WrittenName[]; target?: WrittenName } {
  const reads: WrittenName[] = [];
  const defined = new Set<string>();
  const visit = (pieces: Piece[]): void => {
    let [isQuery, inFrom] = [pieces === statement && /^(?:UPDATE|MERGE)$/.test(pieces[0].key), false];
    pieces.forEach(({ key, inner, text }, at) => {
      const ahead = (count: number): string => pieces[at + count]?.key ?? '';
      visit(inner);
      const as = ahead(1) === '(' ? 2 : 1;
      if (ahead(as) === 'AS' && /^(?:\(|NOT|MATERIALIZED)$/.test(ahead(as + 1)))
        defined.add(text.toUpperCase());
      isQuery ||= key === 'SELECT';
      const starts =
        (key === 'FROM' && isQuery && ahead(-1) !== 'DISTINCT') ||
        key === 'JOIN' ||
        (key === 'USING' && pieces[0].key === 'MERGE');
      inFrom = starts || (inFrom && !ENDS_FROM.has(key));
      if (!starts && !(inFrom && key === ',')) return;
      const name = pieces[endOfName(pieces, at + 1)]?.key === '(' ? undefined : nameAt(pieces, at + 1);
      if (name) reads.push(name);
    });
  };
  visit(statement);
  const writes = /^(?:INSERT|MERGE)$/.test(statement[0].key) && statement[1]?.key === 'INTO';
  // With a `FROM` or a join, the first name may be an alias, or not the table that is set.
  const head = statement.slice(0, statement.findIndex(({ key }) => key === 'SET') + 1);
  const updates =
    head[0]?.key === 'UPDATE' &&
    head.length <= endOfName(head, 1) + 2 &&
    !statement.some(({ key }) => key === 'FROM');
  return {
    reads: reads.filter(({ parts }) => parts.length > 1 || !defined.has(parts[0].toUpperCase())),
    target: writes || updates ? nameAt(statement, writes ? 2 : 1) : undefined,
  };
}
