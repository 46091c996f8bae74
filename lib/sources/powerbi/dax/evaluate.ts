/** From a DAX formula to the columns and measures of the model that it uses, and how. */
import { groupBy } from '@/lib/model/multimap';
import { foldCase } from '@/lib/model/names';
import { requireShallow, Unreadable, type Allowance } from '@/lib/sources/bi/allowance';
import { lost, NOTHING, ofColumn, ofRows, passed, unknown, type Trail } from '@/lib/sources/bi/trail';
import type { Model } from '@/lib/sources/powerbi/model';
import { anyFunction, FUNCTIONS, scalarOf, stacked, type Column, type Value } from './functions';
import { parseDax, parseFunction, type Formula } from './parse';

interface Scope {
  /** For messages, such as `the measure Margin`. */
  subject: string;
  /** The table that holds the formula. */
  home: string;
  variables: Map<string, Value>;
  /** The rows being iterated, innermost last. */
  rows: Column[][];
  depth: number;
}

const keyOf = (table: string, name: string): string => foldCase(`${table}\0${name}`);

export class Formulas {
  private readonly tables = new Map<string, Required<Value>>();
  private readonly fields = new Map<string, Column>();
  private readonly measures = new Map<string, Column>();
  private readonly columnsByName: Map<string, Column[]>;
  private readonly functions: Map<string, string>;

  constructor(
    model: Model,
    datasetOf: (table: string) => string,
    private readonly allowance: Allowance,
  ) {
    for (const { name: table, columns, measures } of model.tables) {
      const add = ({ name }: { name: string }): Column => {
        const column = { table, name, trail: ofColumn(datasetOf(table), name) };
        this.fields.set(keyOf(table, name), column);
        return column;
      };
      const own = columns.map((column) => ({ ...add(column), isUnnamed: true }));
      this.tables.set(foldCase(table), { trail: ofRows(datasetOf(table)), columns: own });
      for (const measure of measures) this.measures.set(foldCase(measure.name), add(measure));
    }
    this.columnsByName = groupBy(this.fields.values(), ({ name }) => foldCase(name));
    this.functions = new Map(model.functions.map(({ name, expression }) => [name.toUpperCase(), expression]));
  }

  field(table: string, name: string): Trail | undefined {
    return this.fields.get(keyOf(table, name))?.trail;
  }

  /** `isByRow`: it is worked out for each row of its table, as a calculated column is. */
  value(text: string, subject: string, home: string, isByRow: boolean): Value {
    const rows = isByRow ? [this.tables.get(foldCase(home))?.columns ?? []] : [];
    try {
      return this.run(parseDax(text), { subject, home, variables: new Map(), rows, depth: 0 });
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return { trail: unknown(`${subject} cannot be read: ${error.message}.`) };
    }
  }

  /** The column of a calculated table that a `sourceColumn` such as `Sales[Date]` or `[Value]` means. */
  columnIn({ trail, columns }: Value, source: string, subject: string): Trail {
    const [, table = '', name = source] = /^'?([^[]*?)'?\[(.*)\]$/s.exec(source) ?? [];
    const [owner, key] = [table.replaceAll("''", "'"), foldCase(name.replaceAll(']]', ']'))];
    this.allowance.spend(columns?.length);
    const named = columns?.filter((column) => foldCase(column.name) === key) ?? [];
    const found = named.find((column) => foldCase(column.table ?? '') === foldCase(owner)) ?? named.at(0);
    const gap = `its formula does not show where ${subject} comes from.`;
    return found?.trail ?? this.field(owner, key) ?? lost(gap, [scalarOf({ trail, columns })]);
  }

  private find(table: string | undefined, name: string, { rows, home }: Scope): Column | undefined {
    const key = foldCase(name);
    const stated = table === undefined ? undefined : this.fields.get(keyOf(table, name));
    if (stated) return stated;
    for (const row of rows.toReversed()) {
      this.allowance.spend(row.length >> 4);
      const column = row.findLast((each) => foldCase(each.name) === key);
      if (column && (table === undefined || column.table === undefined)) return column;
    }
    // A measure keeps working under the name of a table that it was moved out of.
    if (table !== undefined || this.measures.has(key)) return this.measures.get(key);
    const namesakes = this.columnsByName.get(key);
    return this.fields.get(keyOf(home, name)) ?? (namesakes?.length === 1 ? namesakes[0] : undefined);
  }

  private call(name: string, args: Formula[], scope: Scope): Value {
    const value = (formula: Formula | undefined, row?: Column[]): Value =>
      this.run(formula ?? { is: 'constant' }, row ? { ...scope, rows: [...scope.rows, row] } : scope);
    const defined = this.functions.get(name);
    if (defined !== undefined) {
      this.allowance.spend(defined.length >> 2);
      const { parameters, body } = parseFunction(defined);
      const variables = new Map(parameters.map((each, place) => [foldCase(each), value(args[place])]));
      return this.run(body, { ...scope, variables });
    }
    if (name === 'EXTERNALMEASURE')
      return { trail: unknown(`${scope.subject} is worked out in another model.`) };
    return (FUNCTIONS.get(name) ?? anyFunction)({ args, value });
  }

  private run(formula: Formula, outer: Scope): Value {
    const scope = { ...outer, depth: outer.depth + 1 };
    requireShallow(scope.depth);
    const value = this.worked(formula, scope);
    this.allowance.spend(1 + ((value.columns?.length ?? 0) >> 3));
    return value;
  }

  private worked(formula: Formula, scope: Scope): Value {
    const missing = (what: string): Value => ({
      trail: unknown(`${scope.subject} uses ${what}, which is not in the model.`),
    });
    const scalar = (inner: Formula): Trail => scalarOf(this.run(inner, scope));
    switch (formula.is) {
      case 'constant':
        return { trail: NOTHING };
      case 'name': {
        const key = foldCase(formula.name);
        const found = (formula.isQuoted ? undefined : scope.variables.get(key)) ?? this.tables.get(key);
        // Any other bare word is a keyword, such as DESC.
        return found ?? (formula.isQuoted ? missing(`the table ${formula.name}`) : { trail: NOTHING });
      }
      case 'field': {
        const column = this.find(formula.table, formula.name, scope);
        if (!column) return missing(`${formula.table ?? ''}[${formula.name}]`);
        return { trail: NOTHING, columns: [{ ...column, isUnnamed: false }] };
      }
      case 'call':
        return this.call(formula.name, formula.args, scope);
      case 'operation':
      case 'tuple':
        return { trail: passed('transformed', formula.operands.map(scalar)) };
      case 'rows':
        return stacked(
          formula.operands.map((row) => {
            const cells = row.is === 'tuple' ? row.operands : [row];
            const nameAt = (place: number): string => (cells.length === 1 ? 'Value' : `Value${place + 1}`);
            return {
              trail: NOTHING,
              columns: cells.map((cell, at) => ({ name: nameAt(at), trail: scalar(cell) })),
            };
          }),
        );
      case 'block': {
        this.allowance.spend(scope.variables.size);
        const inner = { ...scope, variables: new Map(scope.variables) };
        for (const [name, value] of formula.variables)
          inner.variables.set(foldCase(name), this.run(value, inner));
        return this.run(formula.result, inner);
      }
    }
  }
}
