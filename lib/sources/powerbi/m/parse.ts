/** The syntax of Power Query M. Types are read past, since no lineage depends on them. */
import { requireShallow, Unreadable } from '@/lib/sources/bi/allowance';

export type Constant = string | number | boolean | null;
export type Binding = [name: string, value: Expression];

export type Expression =
  | { is: 'constant'; value: Constant | undefined }
  | { is: 'name'; name: string; isInclusive: boolean }
  | { is: 'list'; items: Expression[]; text: string }
  | { is: 'record'; fields: Binding[] }
  | { is: 'let'; steps: Binding[]; result: Expression }
  | { is: 'function'; parameters: string[]; body: Expression; text: string }
  | { is: 'if'; condition: Expression; then: Expression; otherwise: Expression }
  | { is: 'call'; callee: Expression; args: Expression[] }
  | { is: 'field'; of: Expression; name: string }
  | { is: 'fields'; of: Expression; names: string[] }
  | { is: 'item'; of: Expression; key: Expression }
  | { is: 'operation'; operator: string; operands: Expression[] };

const SPACE = /\s+|\/\/.*|\/\*[^]*?\*\//y;
const NAME = /#?[\p{L}_][\p{L}\p{N}\p{M}_]*(?:\.[\p{L}\p{N}\p{M}_]+)*/uy;
/** Between brackets, a name may hold spaces and keywords. */
const FIELD = /[\p{L}\p{N}_][\p{L}\p{N}\p{M}_. ]*/uy;
const NUMBER = /0x[\da-f]+|(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?/iy;
const OPERATOR = /\?\?|<>|<=|>=|\.\.|[=<>+*&-]|\/(?!\*)|(?:and|or|meta|as|is)(?![\p{L}\p{N}_.])/uy;
const LEVELS = ['..', '??', 'or', 'and', 'is as', '= <>', '< > <= >=', '+ - &', '* /', 'meta'];
const LEVEL_OF = new Map(LEVELS.flatMap((level, at) => level.split(' ').map((each) => [each, at])));
const RESERVED = new Set(['in', 'then', 'else', 'otherwise', 'and', 'or', 'as', 'is', 'meta']);
const WORDS = new Map<string, Constant>([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const ESCAPES = new Map([
  ['cr', '\r'],
  ['lf', '\n'],
  ['tab', '\t'],
  ['#', '#'],
]);
const SOME_CONSTANT: Expression = { is: 'constant', value: undefined };
const ROW: Expression = { is: 'name', name: '_', isInclusive: false };

const unescaped = (text: string): string =>
  text.replace(/#\(([\w#,]{1,64})\)/g, (_, codes: string) =>
    codes
      .split(',')
      .map((code) => ESCAPES.get(code) ?? String.fromCharCode(parseInt(code, 16)))
      .join(''),
  );

class Parser {
  private at = 0;
  /** Where the last token ended. */
  private end = 0;
  private depth = 0;

  constructor(private readonly text: string) {
    this.moveTo(0);
  }

  whole(): Expression {
    const expression = this.expression();
    return this.at < this.text.length ? this.fail('its end') : expression;
  }

  private fail(wanted: string): never {
    const line = this.text.slice(0, this.at).split('\n').length;
    throw new Unreadable(`${wanted} was expected on its line ${line}`);
  }

  private peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text)?.[0];
  }

  private moveTo(end: number): void {
    this.at = this.end = end;
    for (let space = this.peek(SPACE); space; space = this.peek(SPACE)) this.at += space.length;
  }

  private match(pattern: RegExp): string | undefined {
    const token = this.peek(pattern);
    if (token) this.moveTo(this.at + token.length);
    return token;
  }

  private take(token: string): boolean {
    const isNext = /^\w/.test(token) ? this.peek(NAME) === token : this.text.startsWith(token, this.at);
    if (isNext) this.moveTo(this.at + token.length);
    return isNext;
  }

  private expect(token: string): void {
    if (!this.take(token)) this.fail(`“${token}”`);
  }

  private quoted(opening: string): string | undefined {
    if (!this.text.startsWith(opening, this.at)) return undefined;
    const start = this.at + opening.length;
    let close = this.text.indexOf('"', start);
    while (close >= 0 && this.text[close + 1] === '"') close = this.text.indexOf('"', close + 2);
    if (close < 0) this.fail('a closing quote');
    this.moveTo(close + 1);
    return unescaped(this.text.slice(start, close).replaceAll('""', '"'));
  }

  private name(pattern = NAME): string {
    return this.quoted('#"') ?? this.match(pattern)?.trimEnd() ?? this.fail('a name');
  }

  private listed<Item>(close: string, item: () => Item): Item[] {
    const items: Item[] = [];
    if (this.take(close)) return items;
    do items.push(item());
    while (this.take(','));
    this.expect(close);
    return items;
  }

  private nested(read: () => Expression): Expression {
    requireShallow(++this.depth);
    const expression = read();
    this.depth--;
    return expression;
  }

  private binding(pattern: RegExp): Binding {
    const name = this.name(pattern);
    this.expect('=');
    return [name, this.expression()];
  }

  private expression(lowest = 0): Expression {
    let left = this.nested(() => this.operand());
    for (let operator = this.peek(OPERATOR); operator; operator = this.peek(OPERATOR)) {
      const level = LEVEL_OF.get(operator) ?? 0;
      if (level < lowest) break;
      this.match(OPERATOR);
      const right = operator === 'as' || operator === 'is' ? this.type() : this.expression(level + 1);
      if (operator !== 'as' && operator !== 'meta')
        left = { is: 'operation', operator, operands: [left, right] };
    }
    return left;
  }

  private operand(): Expression {
    const start = this.at;
    const parameters = this.take('each') ? ['_'] : this.parameters();
    if (parameters) {
      const body = this.expression();
      return { is: 'function', parameters, body, text: this.text.slice(start, this.end) };
    }
    if (this.take('let'))
      return { is: 'let', steps: this.listed('in', () => this.binding(NAME)), result: this.expression() };
    if (this.take('if')) {
      const condition = this.expression();
      this.expect('then');
      const then = this.expression();
      this.expect('else');
      return { is: 'if', condition, then, otherwise: this.expression() };
    }
    if (this.take('try')) {
      const operands = [this.expression()];
      if (this.take('otherwise') || this.take('catch')) operands.push(this.expression());
      return { is: 'operation', operator: 'try', operands };
    }
    if (this.take('type')) return this.type();
    const operator = ['not', 'error', '-', '+'].find((each) => this.take(each));
    if (!operator) return this.accessed(this.primary());
    return {
      is: 'operation',
      operator,
      operands: [this.expression(operator === 'error' ? 0 : LEVELS.length)],
    };
  }

  /** Undefined, with nothing taken, unless a function starts here. */
  private parameters(): string[] | undefined {
    const { at, end } = this;
    if (!this.take('(')) return undefined;
    const names: string[] = [];
    do {
      this.take('optional');
      const name = this.quoted('#"') ?? this.match(NAME);
      if (name === undefined) break;
      names.push(name);
      if (this.take('as')) this.type();
    } while (this.take(','));
    if (this.take(')')) {
      if (this.take('as')) this.type();
      if (this.take('=>')) return names;
    }
    Object.assign(this, { at, end });
    return undefined;
  }

  private type(): Expression {
    this.take('nullable');
    const word = this.match(NAME);
    if (word !== undefined && word !== 'table' && word !== 'function') return SOME_CONSTANT;
    for (let open = this.match(/[([{]/y) ? 1 : 0; open > 0;) {
      if (this.quoted('"') !== undefined) continue;
      const token = this.match(/[^]/y) ?? this.fail('the end of a type');
      open += '([{'.includes(token) ? 1 : ')]}'.includes(token) ? -1 : 0;
    }
    return SOME_CONSTANT;
  }

  private primary(): Expression {
    const start = this.at;
    const text = this.quoted('"');
    if (text !== undefined) return { is: 'constant', value: text };
    const number = this.match(NUMBER);
    if (number) return { is: 'constant', value: Number(number) };
    if (this.take('...')) return SOME_CONSTANT;
    if (this.take('(')) {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    if (this.take('{')) {
      const items = this.listed('}', () => this.expression());
      return { is: 'list', items, text: this.text.slice(start, this.end) };
    }
    if (this.take('[')) {
      if (this.take(']')) return { is: 'record', fields: [] };
      const inside = this.at;
      const isRecord = this.text[inside] !== '[' && this.name(FIELD) !== undefined && this.take('=');
      this.moveTo(inside);
      return isRecord
        ? { is: 'record', fields: this.listed(']', () => this.binding(FIELD)) }
        : this.selection(ROW);
    }
    const isInclusive = this.take('@');
    const word = this.peek(NAME) ?? '';
    if (RESERVED.has(word)) this.fail('a value');
    const name = this.name();
    return WORDS.has(word) ? { is: 'constant', value: WORDS.get(word) } : { is: 'name', name, isInclusive };
  }

  /** After its opening bracket. */
  private selection(of: Expression): Expression {
    const field = (): string => {
      const name = this.name(FIELD);
      this.expect(']');
      return name;
    };
    const bracketed = (): string => {
      this.expect('[');
      return field();
    };
    return this.text[this.at] === '['
      ? { is: 'fields', of, names: this.listed(']', bracketed) }
      : { is: 'field', of, name: field() };
  }

  private accessed(primary: Expression): Expression {
    for (let of = primary; ;) {
      this.match(/\?(?!\?)/y);
      if (this.take('(')) of = { is: 'call', callee: of, args: this.listed(')', () => this.expression()) };
      else if (this.take('[')) of = this.selection(of);
      else if (this.take('{')) {
        of = { is: 'item', of, key: this.expression() };
        this.expect('}');
      } else return of;
    }
  }
}

export const parseM = (text: string): Expression => new Parser(text).whole();
