/** What the expressions and settings of one stage can name: the columns of its input links, and its variables. */
import { foldCase } from '@/lib/model/names';
import {
  CONDITION,
  COPIED,
  derivedValue,
  inputsOf,
  pendingValue,
  TRANSFORMED,
  type Effect,
  type Input,
  type Value,
} from '@/lib/sql-lineage/derive/value';
import type { Use } from '@/lib/sql-lineage/lineage';
import type { Link, Stage } from './design';
import { isOneName, mentionsIn } from './expressions';
import type { Parameters } from './parameters';
import { labelOf, Rows, type Origins } from './rows';

/** `DSJ.ME` and the like. */
const BASIC_CONSTANT = /^DS[A-Z]{1,2}\./;

export class Inputs {
  /** What holds for all the stage's outputs. */
  readonly shared: Rows;
  private readonly links: Map<string, Rows>;
  private readonly variables = new Map<string, Value>();
  private readonly outputs: Set<string>;

  constructor(
    readonly stage: Stage,
    /** The stage's name, after those of its containers. */
    readonly title: string,
    readonly rows: Map<Link, Rows>,
    readonly parameters: Parameters,
    origins: Origins,
  ) {
    this.shared = new Rows(origins, [...rows.values()]);
    this.links = new Map(Array.from(rows, ([{ name }, each]) => [foldCase(name), each]));
    this.outputs = new Set(stage.outputs.map(({ name }) => foldCase(name)));
    // A variable may read itself or a later one, which then has the last row's value.
    const variables = stage.variables.map(({ name, expression = '', sources }) => {
      const text = expression || sources.join(', ');
      const value = pendingValue(labelOf(name, title, text), undefined);
      this.variables.set(foldCase(name), value);
      return { text, value };
    });
    for (const { text, value } of variables)
      for (const input of this.read(text, this.shared)) value.inputs.push(input);
  }

  /** That column of each input that has it. */
  everywhere(column: string): Value[] {
    this.shared.origins.budget.spend(this.rows.size);
    return [...this.rows.values()].flatMap((rows) => rows.get(column) ?? []);
  }

  /** The same, where the stage cannot do without it. */
  required(column: string, into: Rows): Value[] {
    const values = this.everywhere(column);
    if (values.length === 0) this.lacks(column, into);
    return values;
  }

  /** Only with `bare` is a word without a link a column. Elsewhere it is a variable, a parameter or a keyword. */
  read(expression: string, into: Rows, bare = false, effect?: Effect): Input[] {
    this.shared.origins.budget.spend(expression.length / 8 + 1);
    const flowing = effect ?? (isOneName(expression) ? COPIED : TRANSFORMED);
    return mentionsIn(expression).flatMap(({ name, steers }) =>
      inputsOf(this.valuesOf(name, into, bare), steers ? CONDITION : flowing),
    );
  }

  use(use: Use['use'], inputs: Input[], into = this.shared): void {
    into.uses.push({ use, inputs });
  }

  made(name: string, expression: string, inputs: Input[]): Value {
    return derivedValue(labelOf(name, this.title, expression), inputs);
  }

  private lacks(name: string, into: Rows): void {
    into.gaps.push(`Stage ${this.title} uses ${name}, which no input of it lists.`);
  }

  private valuesOf(name: string, into: Rows, bare: boolean): Value[] {
    const variable = this.variables.size > 0 ? this.variables.get(foldCase(name)) : undefined;
    if (variable) return [variable];
    const dot = name.indexOf('.');
    if (dot < 0) return bare ? this.everywhere(name) : [];
    const qualifier = name.slice(0, dot);
    const value = this.links.get(foldCase(qualifier))?.get(name.slice(dot + 1));
    if (value) return [value];
    const isOther =
      this.parameters.has(qualifier) || this.outputs.has(foldCase(qualifier)) || BASIC_CONSTANT.test(name);
    if (!isOther) this.lacks(name, into);
    return [];
  }
}
