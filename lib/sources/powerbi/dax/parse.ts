/** The syntax of DAX. Operators only join their operands, since lineage does not depend on their order. */
import { requireShallow, Unreadable } from '@/lib/sources/bi/allowance';

export type Formula =
  | { is: 'constant'; text?: string }
  | { is: 'name'; name: string; isQuoted: boolean }
  | { is: 'field'; table?: string; name: string }
  | { is: 'call'; name: string; args: Formula[] }
  | { is: 'operation' | 'tuple' | 'rows'; operands: Formula[] }
  | { is: 'block'; variables: [string, Formula][]; result: Formula };

/** Each quoted form takes all that is left if it is not closed. */
const TOKEN =
  /\s+|(?:\/\/|--).*|\/\*[^]*?(?:\*\/|$)|(?:"[^"]*"?)+|(?:'[^']*'?)+|\[[^\]]*(?:\]\][^\]]*)*\]?|[\p{L}_][\p{L}\p{N}\p{M}_]*(?:\.[\p{L}\p{N}_]+)*|\d[\w.]*|=>|[^]/gu;
const BLANK = /^(?:\s|\/\/|--|\/\*)/;
const WORD = /^[\p{L}_]/u;
const ENDS = new Set([',', ')', '}', 'VAR', 'RETURN']);
const CLOSERS = new Map([
  ['"', '"'],
  ["'", "'"],
  ['[', ']'],
]);

function unquoted(token: string): string {
  const closer = CLOSERS.get(token[0]);
  if (closer === undefined) return token;
  if (token.length < 2 || !token.endsWith(closer)) throw new Unreadable(`a closing ${closer} is missing`);
  return token.slice(1, -1).replaceAll(closer + closer, closer);
}

class Parser {
  private readonly tokens: string[];
  private at = 0;

  constructor(text: string) {
    this.tokens = (text.match(TOKEN) ?? []).filter((token) => !BLANK.test(token));
  }

  private get next(): string | undefined {
    return this.tokens.at(this.at)?.toUpperCase();
  }

  private take(token: string): boolean {
    return this.next === token && ++this.at > 0;
  }

  private expect(token: string): void {
    if (!this.take(token)) throw new Unreadable(`“${token}” is missing`);
  }

  whole(): Formula {
    const formula = this.formula(0);
    if (this.next !== undefined) throw new Unreadable(`it has a stray “${this.next}”`);
    return formula;
  }

  /** `(name : type, …) =>` */
  parameters(): string[] {
    const end = this.tokens.indexOf('=>');
    if (end < 0) throw new Unreadable('“=>” is missing');
    this.at = end + 1;
    return this.tokens
      .slice(0, end)
      .filter((token, at) => WORD.test(token) && '(,'.includes(this.tokens[at - 1]));
  }

  private listed(close: string, depth: number): Formula[] {
    const items: Formula[] = [];
    if (this.take(close)) return items;
    do items.push(this.formula(depth + 1));
    while (this.take(','));
    this.expect(close);
    return items;
  }

  private block(depth: number): Formula {
    const variables: [string, Formula][] = [];
    while (this.take('VAR')) {
      const name = this.tokens[this.at++] ?? '';
      this.expect('=');
      variables.push([name, this.formula(depth + 1)]);
    }
    this.expect('RETURN');
    return { is: 'block', variables, result: this.formula(depth + 1) };
  }

  private formula(depth: number): Formula {
    requireShallow(depth);
    const operands: Formula[] = [];
    let isWanting = true;
    let hasOperator = false;
    for (let { next } = this; next !== undefined; next = this.next) {
      if (ENDS.has(next) && !(next === 'VAR' && isWanting)) break;
      const operand = next === 'VAR' ? this.block(depth) : this.operand(depth);
      isWanting = operand === undefined;
      hasOperator ||= isWanting;
      if (operand) operands.push(operand);
    }
    if (isWanting && hasOperator) throw new Unreadable('an operator lacks its operand');
    return operands.length === 1 && !hasOperator ? operands[0] : { is: 'operation', operands };
  }

  /** Undefined for an operator. */
  private operand(depth: number): Formula | undefined {
    const token = this.tokens[this.at++];
    if (token === '(') {
      const operands = this.listed(')', depth);
      return operands.length === 1 ? operands[0] : { is: 'tuple', operands };
    }
    if (token === ';') throw new Unreadable('it has “;” where a model’s file has a comma');
    if (token === '{') return { is: 'rows', operands: this.listed('}', depth) };
    if (token[0] === '"') return { is: 'constant', text: unquoted(token) };
    if (/^\d/.test(token)) return { is: 'constant' };
    if (token[0] === '[') return this.field();
    const isQuoted = token[0] === "'";
    if (!isQuoted && (!WORD.test(token) || /^(?:in|not)$/i.test(token))) return undefined;
    if (!isQuoted && this.take('('))
      return { is: 'call', name: token.toUpperCase(), args: this.listed(')', depth) };
    if (!this.next?.startsWith('[')) return { is: 'name', name: unquoted(token), isQuoted };
    this.at++;
    return this.field(unquoted(token) || undefined);
  }

  private field(table?: string): Formula {
    const name = unquoted(this.tokens[this.at - 1]);
    // `Sales[Date].[Year]` is a part of the date.
    if (this.next === '.' && this.tokens[this.at + 1]?.startsWith('[')) this.at += 2;
    return { is: 'field', table, name };
  }
}

export const parseDax = (text: string): Formula => new Parser(text).whole();

export function parseFunction(text: string): { parameters: string[]; body: Formula } {
  const parser = new Parser(text);
  return { parameters: parser.parameters(), body: parser.whole() };
}
