/** SQL of any dialect as a tree of brackets, whose pieces remember where they were written. */
import { Problem } from '@/lib/model/errors';
import { endOfBlockComment, endOfQuoted, UNCLOSED } from '@/lib/sql-lineage/tokens/delimited';

/** `ansi` is for a database of unknown make, as behind ODBC. */
export type Dialect =
  'oracle' | 'tsql' | 'db2' | 'postgres' | 'duckdb' | 'snowflake' | 'mysql' | 'databricks' | 'ansi';

export interface Piece {
  /** A `name` is quoted or needs to be; `code` is Databricks SQL already. */
  type: 'word' | 'name' | 'parameter' | 'string' | 'number' | 'symbol' | 'code' | 'group';
  /** A name without its quotes; of a group, its opening bracket. */
  text: string;
  /** A word in upper case, a symbol or an opening bracket; otherwise empty. */
  key: string;
  inner: Piece[];
  start: number;
  end: number;
}

const MAX_DEPTH = 200;
const PARAMETER = String.raw`#[$\w.]{1,200}#|\$\{[^{}\n]{1,200}\}|\{\{[^{}\n]{1,200}\}\}|<\[?Parameters\]?\.[^<>\n]{1,200}>`;
const WORD = new RegExp(String.raw`(?:${PARAMETER}|[\p{L}\p{N}\p{M}_$#]){1,5000}`, 'uy');
const ONLY_PARAMETER = new RegExp(`^(?:${PARAMETER})$`);
const NUMBER = /(?:0x[\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(?![\p{L}\p{N}_#$])/iuy;
const SYMBOL = /<=>|->>|#>>?|!?~~?\*?|<>|<=|>=|<<|>>|[!^=]=|=>|->|::|\|[|>]|@>|<@|&&|[^]/y;
const STRING_PREFIX = /(?:n?q|[nebxr]|u&)?'/iy;
const DOLLAR_QUOTE = /\$\w{0,200}\$/y;
const SPACE = /\s+|--.*/y;
const REST_OF_LINE = /.*/y;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' };

export function piece(
  type: Piece['type'],
  text: string,
  { start, end }: Pick<Piece, 'start' | 'end'>,
): Piece {
  const key = type === 'word' || type === 'symbol' || type === 'group' ? text.toUpperCase() : '';
  return { type, text, key, inner: [], start, end };
}

export function group(inner: Piece[], place: Piece): Piece {
  return { ...piece('group', '(', place), inner };
}

export function isNamed(each: Piece | undefined): each is Piece {
  return each?.type === 'word' || each?.type === 'name' || each?.type === 'parameter';
}

/** The lists between the pieces with this key. */
export function splitAt(pieces: Piece[], key: string): Piece[][] {
  const lists: Piece[][] = [[]];
  for (const each of pieces)
    if (each.key === key) lists.push([]);
    else lists[lists.length - 1].push(each);
  return lists;
}

/** Just past the dotted name that starts at `at`. */
export function endOfName(pieces: Piece[], at: number): number {
  let end = at + 1;
  while (pieces[end]?.key === '.' && (isNamed(pieces[end + 1]) || pieces[end + 1]?.key === '.'))
    end += isNamed(pieces[end + 1]) ? 2 : 1;
  return end;
}

class Lexer {
  private at = 0;
  private readonly backslashes: boolean;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
  ) {
    this.backslashes = ['mysql', 'snowflake', 'databricks'].includes(dialect);
  }

  list(closer: string | undefined, depth: number): Piece[] {
    if (depth > MAX_DEPTH) throw new Problem('bad_input', `It is nested more than ${MAX_DEPTH} levels deep.`);
    const pieces: Piece[] = [];
    for (let next = this.next(pieces.at(-1)); next; next = this.next(pieces.at(-1))) {
      if (next.key === closer) return pieces;
      if (next.key !== '(' && next.key !== '[') pieces.push(next);
      else {
        const inner = this.list(CLOSERS[next.key], depth + 1);
        pieces.push({ ...next, type: 'group', inner, end: this.at });
      }
    }
    if (closer) throw new Problem('bad_input', 'A bracket is never closed.');
    return pieces;
  }

  private match(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text)?.[0] ?? '';
  }

  private past(mark: string, from: number): number {
    const found = this.text.indexOf(mark, from);
    return found < 0 ? UNCLOSED : found + mark.length;
  }

  private take(type: Piece['type'], end: number, shown = (written: string) => written): Piece {
    if (end === UNCLOSED) throw new Problem('bad_input', 'A quote or comment is never closed.');
    const start = this.at;
    this.at = end;
    return piece(type, shown(this.text.slice(start, end)), { start, end });
  }

  private endOfSpace(): number {
    const { text, at, dialect } = this;
    if (text.startsWith('/*', at))
      return ['tsql', 'postgres', 'duckdb', 'databricks'].includes(dialect)
        ? endOfBlockComment(text, at)
        : this.past('*/', at + 2);
    const endsLine =
      (dialect === 'snowflake' && text.startsWith('//', at)) ||
      (dialect === 'mysql' && text[at] === '#' && !/^#[$\w.]+#/.test(this.match(WORD)));
    return at + this.match(endsLine ? REST_OF_LINE : SPACE).length;
  }

  private string(prefix: string): Piece {
    const { text } = this;
    const quote = this.at + prefix.length - 1;
    if (/q/i.test(prefix))
      return this.take(
        'string',
        this.past(`${CLOSERS[text[quote + 1]] ?? text[quote + 1]}'`, quote + 2),
        () => "''",
      );
    const escapes = /e/i.test(prefix) || (this.backslashes && !/r/i.test(prefix));
    return this.take('string', endOfQuoted(text, quote, escapes), (written) =>
      written.slice(prefix.length - 1).replaceAll('\\', escapes ? '\\' : '\\\\'),
    );
  }

  private quotedName(end: number, closer: string): Piece {
    return this.take('name', end, (written) => written.slice(1, -1).replaceAll(closer + closer, closer));
  }

  private next(before: Piece | undefined): Piece | undefined {
    for (let end = this.endOfSpace(); end !== this.at; end = this.endOfSpace()) this.take('code', end);
    const { text, at, dialect } = this;
    const mark = text[at];
    if (at >= text.length) return undefined;
    const prefix =
      mark === '"' && (dialect === 'mysql' || dialect === 'databricks') ? mark : this.match(STRING_PREFIX);
    if (prefix) return this.string(prefix);
    if (mark === '"' || mark === '`') return this.quotedName(endOfQuoted(text, at, false), mark);
    if (mark === '[' && (dialect === 'tsql' || dialect === 'ansi')) {
      let end = this.past(']', at);
      while (end !== UNCLOSED && text[end] === ']') end = this.past(']', end + 1);
      return this.quotedName(end, ']');
    }
    const dollars =
      ['postgres', 'duckdb', 'snowflake', 'databricks'].includes(dialect) && this.match(DOLLAR_QUOTE);
    if (dollars) return this.take('string', this.past(dollars, at + dollars.length), () => "''");
    const number = mark === '.' && isNamed(before) && before.end === at ? '' : this.match(NUMBER);
    if (number)
      return this.take('number', at + number.length, (written) => (/x/i.test(written) ? '0' : written));
    const word = text.startsWith('#>', at) ? '' : this.match(WORD);
    if (!word) return this.take('symbol', at + this.match(SYMBOL).length);
    const type =
      ONLY_PARAMETER.test(word) || word[0] === '$' ? 'parameter' : /[$#{<]/.test(word) ? 'name' : 'word';
    return this.take(type, at + word.length);
  }
}

/** Without comments. Throws a `Problem` if a quote or bracket is never closed. */
export function piecesOf(text: string, dialect: Dialect): Piece[] {
  return new Lexer(text, dialect).list(undefined, 0);
}
