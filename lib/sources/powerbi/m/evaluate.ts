/** Runs M without data. As in M itself, a step that nothing needs is never looked at. */
import { Unreadable, type Allowance } from '@/lib/sources/bi/allowance';
import { SOME_VALUE } from '@/lib/sources/bi/connection';
import { joined, passed, unknown } from '@/lib/sources/bi/trail';
import type { Context } from '@/lib/sources/source';
import { namesSecret } from '@/lib/sources/sql/secrets';
import { selected } from './cells';
import { navigated } from './connectors';
import { libraryFunction, limited } from './library';
import { parseM, type Binding, type Expression } from './parse';
import {
  appended,
  BLANK,
  cellOf,
  constant,
  constantOf,
  fieldIn,
  merged,
  scalar,
  tableOf,
  textOf,
  trailOf,
  type Site,
  type Value,
} from './values';

type Lazy = () => Promise<Value>;

interface Scope {
  names: Map<string, Lazy>;
  outer?: Scope;
  /** The name being defined. Without an @, it means what it does further out. */
  defining?: string;
}

function once(name: string, work: Lazy): Lazy {
  let value: Value | undefined;
  let isBegun = false;
  return async () => {
    if (isBegun) return value ?? scalar(unknown(`${name} is defined by itself.`));
    isBegun = true;
    value = await work();
    // Its text could reach the name of a dataset, as part of a URL.
    if (namesSecret(name) && textOf(value) !== undefined) value = constant('***');
    return value;
  };
}

function lookedUp(name: string, isInclusive: boolean, scope: Scope): Lazy | undefined {
  for (let at: Scope | undefined = scope; at; at = at.outer)
    if (at.names.has(name) && (isInclusive || at.defining !== name)) return at.names.get(name);
  return undefined;
}

/** Either of two values, or what is worked out from several. */
async function either(values: Value[], site: Site): Promise<Value> {
  if (values.some(({ is }) => is === 'table')) return merged(values.map(tableOf), site);
  return scalar(
    passed(
      'transformed',
      values.map((value) => trailOf(value)),
    ),
  );
}

async function operated(operator: string, operands: Value[], site: Site): Promise<Value> {
  const [left, right = BLANK] = operands;
  const [first, second] = [constantOf(left), constantOf(right)];
  const areKnown = first !== undefined && second !== undefined;
  if (areKnown && (operator === '=' || operator === '<>'))
    return constant((first === second) === (operator === '='));
  if (operator === 'not' && typeof first === 'boolean') return constant(!first);
  if (operator === 'try' && left.is !== 'scalar' && right.is !== 'table') return left;
  if (operator === 'error') return BLANK;
  if (operator === '&' && left.is === 'list' && right.is === 'list') {
    site.allowance.spend(left.items.length + right.items.length);
    return { is: 'list', items: [...left.items, ...right.items] };
  }
  if (operator === '&' && left.is === 'record' && right.is === 'record') {
    site.allowance.spend(left.fields.size + right.fields.size);
    return { is: 'record', fields: new Map([...left.fields, ...right.fields]) };
  }
  if (operator === '&' && operands.some(({ is }) => is === 'table'))
    return appended(operands.map(tableOf), site);
  const value = await either(operands, site);
  if (operator !== '&' || value.is !== 'scalar') return value;
  const sketchOf = (each: Value): string =>
    textOf(each) ?? (each.is === 'scalar' ? each.sketch : undefined) ?? SOME_VALUE;
  const sketch = limited(sketchOf(left) + sketchOf(right));
  return typeof first === 'string' && typeof second === 'string' ? constant(sketch) : { ...value, sketch };
}

function itemIn(value: Value, key: Value, { context }: Site): Value {
  const place = constantOf(key);
  const picked =
    value.is === 'list' && typeof place === 'number' ? value.items[place] : navigated(value, key, context);
  if (picked) return picked;
  if (value.is !== 'table')
    return value.is === 'file'
      ? value
      : scalar(joined([trailOf(value), passed('condition', [trailOf(key)])]));
  const keys = key.is === 'record' ? [...key.fields.keys()].map((name) => trailOf(cellOf(value, name))) : [];
  return {
    is: 'row',
    table: { ...value, rows: joined([value.rows, passed('join', [...keys, trailOf(key)])]) },
  };
}

/** The queries of one model, which may use each other by name. */
export class Queries {
  private readonly shared: Scope = { names: new Map() };

  constructor(
    private readonly context: Context,
    private readonly allowance: Allowance,
  ) {}

  define(name: string, work: Lazy): void {
    this.shared.names.set(name, once(name, work));
  }

  named(name: string): Promise<Value> {
    return this.run({ is: 'name', name, isInclusive: false }, this.shared, this.siteOf(name));
  }

  async evaluate(name: string, text: string): Promise<Value> {
    try {
      return await this.run(parseM(text), this.shared, this.siteOf(name));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return scalar(unknown(`the query ${name} cannot be read: ${error.message}.`));
    }
  }

  private siteOf(step: string): Site {
    return { step, context: this.context, allowance: this.allowance };
  }

  private bound(bindings: Binding[], outer: Scope, siteOf: (name: string) => Site): Scope {
    const names = new Map<string, Lazy>();
    this.allowance.spend(bindings.length);
    for (const [name, value] of bindings)
      names.set(
        name,
        once(name, () => this.run(value, { names, outer, defining: name }, siteOf(name))),
      );
    return { names, outer };
  }

  private async all(expressions: Expression[], scope: Scope, site: Site): Promise<Value[]> {
    const values: Value[] = [];
    for (const each of expressions) values.push(await this.run(each, scope, site));
    return values;
  }

  private closure({ parameters, body, text }: Extract<Expression, { is: 'function' }>, outer: Scope): Value {
    let isRunning = false;
    const call = async (args: Value[], site: Site): Promise<Value> => {
      if (isRunning)
        return scalar(
          unknown(
            `step ${site.step} calls a function that calls itself.`,
            args.map((arg) => trailOf(arg)),
          ),
        );
      isRunning = true;
      const names = new Map(parameters.map((name, at) => [name, async () => args[at] ?? constant(null)]));
      const value = await this.run(body, { names, outer }, site);
      isRunning = false;
      return value;
    };
    return { is: 'function', text, call };
  }

  private async run(expression: Expression, scope: Scope, site: Site): Promise<Value> {
    // Waiting first keeps a long chain of steps off the call stack.
    await this.allowance.take();
    const run = (inner: Expression): Promise<Value> => this.run(inner, scope, site);
    switch (expression.is) {
      case 'constant':
        return constant(expression.value);
      case 'name':
        return (
          lookedUp(expression.name, expression.isInclusive, scope)?.() ?? libraryFunction(expression.name)
        );
      case 'list':
        return { is: 'list', items: await this.all(expression.items, scope, site), text: expression.text };
      case 'record': {
        const fields = new Map<string, Value>();
        for (const [name, value] of this.bound(expression.fields, scope, () => site).names)
          fields.set(name, await value());
        return { is: 'record', fields };
      }
      case 'let':
        return this.run(
          expression.result,
          this.bound(expression.steps, scope, (step) => this.siteOf(step)),
          site,
        );
      case 'function':
        return this.closure(expression, scope);
      case 'if': {
        const condition = await run(expression.condition);
        const known = constantOf(condition);
        if (typeof known === 'boolean') return run(known ? expression.then : expression.otherwise);
        const value = await either(
          await this.all([expression.then, expression.otherwise], scope, site),
          site,
        );
        const steering = passed('condition', [trailOf(condition)]);
        return value.is === 'table'
          ? { ...value, rows: joined([value.rows, steering]) }
          : scalar(joined([trailOf(value), steering]));
      }
      case 'call': {
        const [callee, ...args] = await this.all([expression.callee, ...expression.args], scope, site);
        if (callee.is === 'function') return callee.call(args, site);
        return scalar(
          passed(
            'transformed',
            [callee, ...args].map((value) => trailOf(value)),
          ),
        );
      }
      case 'field':
        return fieldIn(await run(expression.of), expression.name);
      case 'fields': {
        const value = await run(expression.of);
        if (value.is === 'table') return selected(value, expression.names);
        return {
          is: 'record',
          fields: new Map(expression.names.map((name) => [name, fieldIn(value, name)])),
        };
      }
      case 'item':
        return itemIn(await run(expression.of), await run(expression.key), site);
      case 'operation':
        return operated(expression.operator, await this.all(expression.operands, scope, site), site);
    }
  }
}
