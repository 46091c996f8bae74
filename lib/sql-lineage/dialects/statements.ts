/** Parts a script of another dialect into statements, and gives each the form that Databricks has for it. */
import { wordSet } from '@/lib/sql-lineage/tokens/token';
import { BLANK } from './disguise';
import { endOfName, group, isNamed, piece, splitAt, type Dialect, type Piece } from './pieces';

const STARTS = wordSet(
  'SELECT INSERT UPDATE DELETE MERGE CREATE DROP DECLARE SET USE GO EXEC EXECUTE TRUNCATE PRINT',
);
const BEFORE_SELECT = wordSet('UNION ALL EXCEPT INTERSECT AS FOR');
const SETTINGS = wordSet('DECLARE SET GO PRINT COMMIT');

/** T-SQL needs no semicolon between statements. */
function unpunctuated(pieces: Piece[]): Piece[][] {
  const statements: Piece[][] = [[]];
  let verb = '';
  pieces.forEach((each, at) => {
    const { key } = each;
    const before = pieces[at - 1]?.key ?? '';
    const defines = key === 'WITH' && isNamed(pieces[at + 1]) && SETTINGS.has(verb);
    if ((STARTS.has(key) && !/^[.@]$/.test(before)) || defines) {
      const continues =
        verb === '' ||
        verb === 'MERGE' ||
        BEFORE_SELECT.has(before) ||
        (verb === 'INSERT' && key === 'SELECT') ||
        (verb === 'UPDATE' && key === 'SET');
      if (!continues) statements.push([]);
      if (verb !== 'MERGE') verb = defines ? '' : continues && key === 'SET' ? 'assigning' : key;
    } else if (key === 'VALUES' && verb === 'INSERT') verb = key;
    statements[statements.length - 1].push(each);
  });
  return statements;
}

function holdsQuery(pieces: Piece[]): boolean {
  return pieces.some(({ key, inner }) => key === 'FROM' || holdsQuery(inner));
}

/** Without those that only set something up. */
export function statementsOf(pieces: Piece[], dialect: Dialect): Piece[][] {
  const all = splitAt(pieces, ';').flatMap((each) => (dialect === 'tsql' ? unpunctuated(each) : [each]));
  const isSetting = (each: Piece[]): boolean =>
    (SETTINGS.has(each[0].key) && !holdsQuery(each)) ||
    /^(?:ALTER SESSION|USE (?:WAREHOUSE|ROLE)|\/ undefined)$/.test(`${each[0].key} ${each[1]?.key}`);
  return all.filter((each) => each.length > 0 && (dialect === 'databricks' || !isSetting(each)));
}

/** `UPDATE … FROM` is a merge. In T-SQL its target may be an alias that the `FROM` defines. */
function updateAsMerge(
  pieces: Piece[],
  verb: number,
  code: (text: string) => Piece,
  dialect: Dialect,
): Piece[] {
  const find = (word: string): number =>
    pieces.findIndex(({ key }, at) => at > verb && key === word && pieces[at - 1].key !== 'DISTINCT');
  const [set, from, where] = [find('SET'), find('FROM'), find('WHERE')];
  if (set < 0 || from < set) return pieces;
  const tables = pieces.slice(from + 1, where < 0 ? undefined : where);
  let target = pieces.slice(verb + 1, set);
  let assignments = pieces.slice(set + 1, from);
  if (dialect === 'tsql' || dialect === 'ansi') {
    const spelled = (name: Piece[]): string => name.map(({ text }) => text.toUpperCase()).join('');
    const written = spelled(target);
    for (let at = 0; at < tables.length; at++) {
      if (at > 0 && tables[at - 1].key !== 'JOIN' && tables[at - 1].key !== ',') continue;
      const end = endOfName(tables, at);
      const alias = tables[tables[end]?.key === 'AS' ? end + 1 : end];
      const names = [tables.slice(at, end), [tables[end - 1]], isNamed(alias) ? [alias] : []];
      if (names.some((name) => spelled(name) === written)) target = [...names[0], code('AS `the target`')];
    }
    assignments = splitAt(assignments, ',').flatMap((each, place) => [
      ...(place > 0 ? [code(',')] : []),
      ...each.slice(endOfName(each, 0) - 1),
    ]);
  }
  return [
    ...pieces.slice(0, verb),
    ...[code('MERGE INTO'), ...target, code('USING'), group(tables, pieces[from]), code('ON')],
    ...(where < 0 ? [code('TRUE')] : pieces.slice(where + 1)),
    ...[code('WHEN MATCHED THEN UPDATE SET'), ...assignments],
  ];
}

export function inNativeForm(pieces: Piece[], dialect: Dialect): Piece[] {
  if (dialect === 'databricks' || pieces.length === 0) return pieces;
  const verb = pieces.findIndex(({ key }) => STARTS.has(key));
  const [key, next] = [pieces[verb]?.key, pieces[verb + 1]];
  const code = (text: string): Piece => piece('code', text, pieces[Math.max(verb, 0)]);
  const isTemporary = (name: Piece | undefined): boolean =>
    /^#[^#]|^##/.test(name?.text ?? '') && !name?.text.endsWith('#');
  if ((key === 'INSERT' || key === 'MERGE') && !/^(?:INTO|OVERWRITE|ALL|FIRST|IGNORE|OR)$/.test(next?.key))
    return pieces.toSpliced(verb + 1, 0, code('INTO'));
  if (key === 'DELETE' && !pieces.some((each) => each.key === 'FROM'))
    return pieces.toSpliced(verb + 1, 0, code('FROM'));
  if (key === 'USE' && dialect !== 'mysql' && next?.key !== 'SCHEMA' && pieces.at(-2)?.key !== '.')
    return [code('USE CATALOG'), ...pieces.slice(-1), code(`; USE SCHEMA \`${BLANK}\``)];
  if (key === 'CREATE' && next?.key === 'TABLE' && isTemporary(pieces[verb + 2]))
    return pieces.toSpliced(verb + 1, 0, code('TEMPORARY'));
  if (key === 'UPDATE') return updateAsMerge(pieces, verb, code, dialect);
  const into = key === 'SELECT' && dialect === 'tsql' ? pieces.findIndex((each) => each.key === 'INTO') : -1;
  if (into < 0) return pieces;
  const name = pieces.slice(into + 1, endOfName(pieces, into + 1));
  const create = code(isTemporary(name[0]) ? 'CREATE TEMPORARY TABLE' : 'CREATE TABLE');
  return [create, ...name, code('AS'), ...pieces.toSpliced(into, 1 + name.length)];
}
