/** What a link carries, as values of the graph that SQL's lineage uses too, and the derivation that a target gets. */
import type { Derivation } from '@/lib/model/derivation';
import { USES } from '@/lib/model/kinds';
import { foldCase, nodeKey } from '@/lib/model/names';
import { asUses, columnsBehind, sourcesOf, stepsOf } from '@/lib/sql-lineage/derive/trace';
import {
  AGGREGATED,
  CONDITION,
  COPIED,
  COUNTED,
  derivedValue,
  inputsOf,
  MASKED,
  OPAQUE,
  originValue,
  pendingValue,
  TRANSFORMED,
  WINDOW,
  type Input,
  type Label,
  type Value,
} from '@/lib/sql-lineage/derive/value';
import type { ColumnName, Use } from '@/lib/sql-lineage/lineage';
import { Budget } from '@/lib/sql-lineage/resolve/budget';
import { scrubbed, shownCode } from './secrets';

const EFFECTS = {
  copied: COPIED,
  transformed: TRANSFORMED,
  aggregated: AGGREGATED,
  counted: COUNTED,
  masked: MASKED,
};

/** The word at which SQL cannot be read may be a password. */
const FOUND = / but found .*/s;

/** In a statement's derivation, the dataset whose columns are those of a link. */
export const LINK_DATASET = 'datastage://link/input';

/** The columns of this dataset are sentences. */
const UNKNOWN = 'datastage://unknown';

/** Of one job. The graph tells columns apart by identity, so each is made once. */
export class Origins {
  readonly budget = new Budget();
  private readonly values = new Map<string, Value>();

  of(dataset: string, column: string): Value {
    const key = `${nodeKey(dataset)}\0${foldCase(column)}`;
    const value = this.values.get(key) ?? originValue({ dataset, column });
    this.values.set(key, value);
    return value;
  }

  /** A value that is a gap only for the targets that it reaches. */
  unknown(gap: string): Value {
    return this.of(UNKNOWN, gap);
  }
}

export function labelOf(name: string, within: string | undefined, expression: string): Label {
  return { name, within, expression: shownCode(name, expression), start: 0 };
}

export class Rows {
  /** By folded name. */
  readonly columns = new Map<string, { name: string; value: Value }>();
  readonly uses: { use: Use['use']; inputs: Input[] }[] = [];
  readonly reads: string[] = [];
  /** The columns that it asks its source for, whether or not they reach a target. */
  readonly named: Value[] = [];
  readonly gaps: string[] = [];
  /** Where columns that it does not list come from, with runtime column propagation. */
  propagated?: Rows;

  constructor(
    readonly origins: Origins,
    /** All that decides their rows decides its own. */
    readonly parents: Rows[] = [],
  ) {}

  set(name: string, value: Value): void {
    this.origins.budget.spend(1);
    this.columns.set(foldCase(name), { name, value });
  }

  get(name: string): Value | undefined {
    const key = foldCase(name);
    let found = this.columns.get(key);
    for (let rows = this.propagated; !found && rows; rows = rows.propagated) {
      this.origins.budget.spend(1);
      found = rows.columns.get(key);
    }
    return found?.value;
  }

  /** Itself and all the rows that it is made from. */
  ancestry(): Rows[] {
    const all = new Set<Rows>([this]);
    for (const { parents } of all) for (const parent of parents) all.add(parent);
    this.origins.budget.spend(all.size);
    return [...all];
  }
}

/** The result of a statement in a stage. `input` is the link whose columns the statement may name. */
export function rowsOfSql(origins: Origins, sql: Derivation, stage: string, input?: Rows): Rows {
  const rows = new Rows(origins, input ? [input] : []);
  const valueOf = ({ dataset, column }: ColumnName): Value => {
    if (dataset !== LINK_DATASET) return origins.of(dataset, column);
    const value = input?.get(column);
    if (!value) rows.gaps.push(`The SQL of stage ${stage} uses ${column}, which its link lacks.`);
    return value ?? derivedValue(labelOf(column, stage, column), []);
  };
  const steps = sql.steps.map(({ name, within, expression }) =>
    pendingValue(labelOf(name, within ?? stage, expression), undefined),
  );
  sql.steps.forEach((step, place) => {
    const read = [...step.steps.map((each) => steps[each]), ...step.columns.map(valueOf)];
    for (const input of inputsOf(read)) steps[place].inputs.push(input);
  });
  for (const { name, sources, uses, steps: last } of sql.columns) {
    // Steps say how a column is made, and sources what that does to each value.
    const shortcut = [
      ...sources.map((each) => ({
        value: valueOf(each),
        effect: EFFECTS[each.transform] | (each.opaque ? OPAQUE : 0),
      })),
      ...uses.map((each) => ({ value: valueOf(each), effect: each.use === 'window' ? WINDOW : CONDITION })),
    ];
    const shown = last.length > 0 ? last.map((each) => steps[each]) : sources.map(valueOf);
    const whole = derivedValue(labelOf(name, stage, last.length > 1 ? 'UNION' : name), inputsOf(shown));
    rows.set(name, { ...(last.length === 1 ? shown[0] : whole), shortcut, settled: false });
  }
  for (const each of sql.uses) rows.uses.push({ use: each.use, inputs: inputsOf([valueOf(each)]) });
  for (const each of [...(sql.idle ?? []), ...sql.columns.flatMap(({ sources }) => sources)])
    rows.named.push(valueOf(each));
  for (const dataset of sql.reads) if (dataset !== LINK_DATASET) rows.reads.push(dataset);
  for (const gap of sql.gaps) rows.gaps.push(`Stage ${stage}: ${scrubbed(gap.replace(FOUND, '.'))}`);
  return rows;
}

export function derivationOfRows(rows: Rows): Derivation {
  const { budget } = rows.origins;
  const all = rows.ancestry();
  const gaps = new Set(all.flatMap((each) => each.gaps));
  const known = <Column extends ColumnName>(list: Column[]): Column[] => {
    for (const { dataset, column } of list) if (dataset === UNKNOWN) gaps.add(column);
    return list.filter(({ dataset }) => dataset !== UNKNOWN);
  };
  const own = [...rows.columns.values()];
  const { steps, last } = stepsOf(
    own.map(({ value }) => value),
    budget,
  );
  const columns = own.map(({ name, value }, place) => {
    const { sources, uses } = sourcesOf(value, budget);
    return {
      name,
      sources: known(sources).map(({ counted, ...source }) =>
        counted ? { ...source, transform: 'counted' as const } : source,
      ),
      uses: known(uses),
      steps: last[place],
    };
  });
  const uses = USES.flatMap((use) => {
    const inputs = all.flatMap((each) => each.uses).flatMap((each) => (each.use === use ? each.inputs : []));
    return asUses(known(columnsBehind(inputs, budget)), use);
  });
  const keyOf = ({ dataset, column }: ColumnName): string => `${dataset}\0${column}`;
  const active = new Set([...uses, ...columns.flatMap((each) => [...each.sources, ...each.uses])].map(keyOf));
  const idle = columnsBehind(inputsOf(all.flatMap(({ named }) => named)), budget).filter(
    (each) => each.dataset !== UNKNOWN && !active.has(keyOf(each)),
  );
  return {
    columns,
    steps: steps.map(({ name, within, expression, steps, columns }) => ({
      name,
      within,
      expression,
      steps,
      columns: known(columns),
    })),
    uses,
    ...(idle.length > 0 && { idle }),
    reads: [...new Set(all.flatMap(({ reads }) => reads))],
    gaps: [...gaps],
  };
}
