/** The values of a job's or container's parameters, as far as they are known before it runs. */
import { MAX_NAME_LENGTH } from '@/lib/model/names';
import { NO_DEFAULT, type Design } from './design';
import { isEncrypted, isSecretName, PLACEHOLDER, withoutLiterals } from './secrets';

export type Values = Map<string, string>;

export interface Surroundings {
  /** From `--var`. */
  variables: Values;
  setNamed(name: string): Design | undefined;
}

const IN_SQL = new RegExp(`'[^']*'|${PLACEHOLDER.source}`, 'gu');
const CLAUSE = /(?:^|\s)(?:select|from|join|where|and|or|by|insert|update|merge)\s|[<>]|\s=\s/i;
const CONSTANT = /^(?:"([^"]*)"|'([^']*)'|(-?\d[\d.]*))$/;

export class Parameters {
  constructor(
    private readonly design: Design,
    readonly surroundings: Surroundings,
    /** What the sequence or job that runs it gives. */
    private readonly given: Values = new Map(),
  ) {}

  has(name: string): boolean {
    return this.design.parameters.has(name);
  }

  /** A secret has no value, whoever gives one. */
  valueOf(name: string): string | undefined {
    const { variables, setNamed } = this.surroundings;
    const [set, member] = name.split('.');
    const declared =
      this.design.parameters.get(name) ?? (member ? setNamed(set)?.parameters.get(member) : undefined);
    if (
      declared?.isSecret ||
      declared?.isSet ||
      this.design.secrets.has(name) ||
      isSecretName(member ?? name)
    )
      return undefined;
    const chosen =
      variables.get(name) ?? variables.get(member) ?? variables.get((member ?? name).replace(/^\$/, ''));
    const value = chosen ?? this.given.get(name) ?? declared?.value;
    return value === undefined || isEncrypted(value) ? undefined : value;
  }

  /** For a name. What has no value stays as it is written. */
  fill(text: string): string {
    if (text.length > MAX_NAME_LENGTH) return text;
    return text.replace(
      PLACEHOLDER,
      (whole, name: string) => this.valueOf(name)?.slice(0, MAX_NAME_LENGTH + 1) ?? whole,
    );
  }

  /** SQL is shown, so only a value that is itself a clause goes in, and without its literals. Names are filled later. */
  fillSql(sql: string, spend: (characters: number) => void): string {
    return sql.replace(IN_SQL, (whole, name?: string) => {
      const value = name && this.valueOf(name);
      spend(value?.length ?? 0);
      return value && CLAUSE.test(value) ? withoutLiterals(value, "'") : whole;
    });
  }

  /** What a stage gives the job or container that it runs, by the names that it has there. */
  passed(expressions: Values, isText: boolean): Values {
    const values: Values = new Map();
    for (const [name, written] of expressions) {
      const expression = written.trim();
      const constant = CONSTANT.exec(expression)?.slice(1).join('');
      const text = isText ? expression : undefined;
      const isOwn = this.has(expression.split('.')[0]);
      const value = isOwn ? (this.valueOf(expression) ?? (text && `#${text}#`)) : (constant ?? text);
      if (value && !NO_DEFAULT.test(value)) values.set(name, this.fill(value));
      // What is computed, or left to the project, takes the place of the default too.
      else if (!isOwn && expression !== '') values.set(name, `#${name}#`);
    }
    return values;
  }
}
