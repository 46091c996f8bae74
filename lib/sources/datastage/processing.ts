/** The rows that leave a processing stage on one link. */
import {
  AGGREGATED,
  COPIED,
  COUNTED,
  inputsOf,
  type Effect,
  type Value,
} from '@/lib/sql-lineage/derive/value';
import { sameName, settingOf, type Column, type Link } from './design';
import { isOneName, mentionsIn } from './expressions';
import type { Inputs } from './inputs';
import { valuesOf } from './records';
import { Rows } from './rows';
import { isOtherwise, ruleFor, steerByKeys, type Rule } from './stage-rules';

const COUNT = /^(?:(?:Non)?Missing(?:Values?)?)?Count\s*\(/i;
const NAME_LIST = /^[\w.$#\s,]+$/;

/** Lookups, SCD stages and server Transformers match the keys of their reference links. */
function steerByLookups(inputs: Inputs): void {
  const references = inputs.stage.inputs.filter(({ role }) => role === 'reference');
  if (references.length === 0) return;
  // A stream's column may have a range of a reference link, or a stale copy of an earlier lookup's key.
  const isRange = (lookup = ''): boolean =>
    mentionsIn(lookup).some(({ name }) => references.some((link) => sameName(link.name, name.split('.')[0])));
  for (const [{ role, columns, atTarget }, rows] of inputs.rows) {
    const hasExpressions = columns.some(({ lookup }) => lookup);
    for (const { name, lookup, isKey } of columns) {
      if (role !== 'reference' && !isRange(lookup)) continue;
      if (lookup)
        inputs.use('join', [
          ...inputsOf([rows.get(name) ?? []].flat()),
          ...inputs.read(lookup, inputs.shared),
        ]);
      else if (isKey && !hasExpressions) inputs.use('join', inputsOf(inputs.everywhere(name)));
    }
    inputs.use('join', inputs.read(settingOf(atTarget, 'condition', 'lookupcondition') ?? '', inputs.shared));
  }
}

/** Adds what holds for all the outputs. */
export function prepare(inputs: Inputs): void {
  const rule = ruleFor(inputs.stage.type);
  if (!rule)
    inputs.shared.gaps.push(
      `Stage ${inputs.title} is of type ${inputs.stage.type}, which is not read. Only its mapped columns are followed.`,
    );
  steerByKeys(inputs, rule?.keys);
  steerByLookups(inputs);
}

function effectOf(expression: string, { aggregates, bare }: Rule): Effect | undefined {
  if (aggregates && !isOneName(expression)) return COUNT.test(expression) ? COUNTED : AGGREGATED;
  // A pivot lists the columns that become one.
  return bare && NAME_LIST.test(expression) ? COPIED : undefined;
}

function derived(inputs: Inputs, name: string, expression: string, rule: Rule, into: Rows): Value {
  const isSimple = isOneName(expression);
  const read = inputs.read(expression, into, rule.bare, effectOf(expression, rule));
  if (rule.bare && isSimple && read.length === 0) inputs.required(expression, into);
  // A column that passes under its own name is no step.
  const passes =
    isSimple && read.length === 1 && sameName(expression.slice(expression.indexOf('.') + 1), name);
  return passes ? read[0].value : inputs.made(name, expression, read);
}

/** A reject link has the columns of its input, whatever derivations an earlier design left on it. */
function rejected(inputs: Inputs, link: Link, rule: Rule): Rows {
  const { stage, shared } = inputs;
  const streams = [...inputs.rows].flatMap(([{ role }, each]) => (role === 'reference' ? [] : each));
  // A Merge has one for each update link, in their order.
  const place =
    stage.type === 'PxMerge' ? stage.outputs.filter(({ role }) => role === 'reject').indexOf(link) + 1 : 0;
  const rows = new Rows(shared.origins, [shared]);
  for (const { name, value } of streams[place]?.columns.values() ?? []) rows.set(name, value);
  rule.steer?.(inputs, link, rows);
  return rows;
}

/** Without a derivation, a column is the input's of its name. */
function unmapped(inputs: Inputs, { name }: Column, rule: Rule | undefined, into: Rows): Value {
  const found = rule ? inputs.everywhere(name) : [];
  const isKey = valuesOf(inputs.stage.settings.get('key')).some((key) => sameName(key, name));
  const values = rule?.unites ? found : found.length === 1 || isKey ? found.slice(0, 1) : [];
  if (rule && values.length === 0)
    into.gaps.push(`Stage ${inputs.title} does not say where ${name} comes from.`);
  return values.length === 1 ? values[0] : inputs.made(name, name, inputsOf(values));
}

export function outputOf(inputs: Inputs, link: Link): Rows {
  const rule = ruleFor(inputs.stage.type);
  if (rule && link.role === 'reject' && !isOtherwise(link)) return rejected(inputs, link, rule);
  const rows = new Rows(inputs.shared.origins, [inputs.shared]);
  const [first] = inputs.rows.values();
  const make = rule?.maker?.(inputs, rows);
  for (const column of link.columns) {
    const { name, sources } = column;
    const expression = column.expression ?? (rule?.unites ? '' : sources.join(', '));
    rows.set(
      name,
      make?.(column) ??
        (expression
          ? derived(inputs, name, expression, rule ?? {}, rows)
          : unmapped(inputs, column, rule, rows)),
    );
  }
  if (link.propagates && rule && !rule.reshapes && !rule.aggregates && !rule.bare) rows.propagated = first;
  rule?.steer?.(inputs, link, rows);
  return rows;
}
