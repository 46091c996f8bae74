import { Problem } from '@/lib/model/errors';
import { formatCount } from '@/lib/model/wording';
import { decodeString } from './delimited';
import { endsStatement, MAX_SQL_LENGTH, type Token } from './token';
import { TEMPLATE, tokenise } from './tokenise';

const ANY_TEMPLATE = new RegExp(TEMPLATE.source, 'g');

export function tooLong(): Problem {
  return new Problem('too_large', `The SQL is longer than ${formatCount(MAX_SQL_LENGTH)} characters.`);
}

function withoutNamespace(key: string): string {
  return key.replace(/^(?:var|hivevar|hiveconf|spark):/, '');
}

export function templateName(template: string): string {
  return withoutNamespace(template.replace(/[${}]/g, '').trim());
}

/** What one statement sets, if it is `SET key = value` or a `CREATE WIDGET` with a default. */
export function settingOf(text: string, tokens: Token[]): { key: string; value: string } | undefined {
  const written = (from: number, to = from): string => text.slice(tokens[from].start, tokens[to].end);
  const keys = tokens.slice(0, 5).map(({ key }) => key);
  if (keys[0] === 'CREATE' && keys[1] === 'WIDGET' && keys[4] === 'DEFAULT' && tokens[5]?.type === 'string') {
    return { key: written(3), value: decodeString(written(5)) };
  }
  if (keys[0] !== 'SET' || (/^VAR(IABLE)?$/.test(keys[1]) && keys[2] !== '.')) return undefined;
  const equals = tokens.findIndex(({ key }) => key === '=');
  if (equals < 2 || equals === tokens.length - 1) return undefined;
  const key = withoutNamespace(written(1, equals - 1));
  return /\s/.test(key) ? undefined : { key, value: written(equals + 1, tokens.length - 1) };
}

/** Fills in `${x}`, `$x` and `{{ x }}` as Databricks does: as text, before parsing, inside strings too. */
export class Variables {
  private readonly given: Map<string, string>;
  private readonly set = new Map<string, string>();

  constructor(
    given: Record<string, string>,
    /** How many characters the values may add. */
    private room: number,
  ) {
    this.given = new Map(Object.entries(given));
  }

  /** A value that the script sets holds from there on, unless the caller gave one. */
  fill(cell: string): string {
    if (cell.search(ANY_TEMPLATE) < 0 && !/\bwidget\b|(?:^|[;/\n])[ \t]*set\b/i.test(cell)) return cell;
    const tokens = tokenise(cell);
    let [filled, first, done] = ['', 0, 0];
    tokens.forEach((token, index) => {
      if (!endsStatement(token)) return;
      const setting = settingOf(cell, tokens.slice(first, index));
      filled += this.replace(cell.slice(done, token.end));
      // A value that was redacted is unknown.
      if (setting?.value === '?') this.set.delete(setting.key);
      else if (setting?.value) this.set.set(setting.key, this.replace(setting.value));
      [first, done] = [index + 1, token.end];
    });
    return filled;
  }

  private replace(text: string): string {
    return text.replace(ANY_TEMPLATE, (template) => {
      const name = templateName(template);
      const value = this.given.get(name) ?? this.set.get(name);
      if (value === undefined) return template;
      this.room -= value.length - template.length;
      if (this.room < 0) throw tooLong();
      // Line numbers stay those of the file.
      return value.replace(/[\r\n]/g, ' ');
    });
  }
}
