/** What each type of processing stage does beyond the derivations of its output columns. */
import { foldCase } from '@/lib/model/names';
import {
  AGGREGATED,
  CONDITION,
  COPIED,
  COUNTED,
  inputsOf,
  TRANSFORMED,
  type Value,
} from '@/lib/sql-lineage/derive/value';
import type { Use } from '@/lib/sql-lineage/lineage';
import type { Column, Link } from './design';
import { isOneName, mentionsIn } from './expressions';
import type { Inputs } from './inputs';
import { listOf, valuesOf } from './records';
import type { Rows } from './rows';

export interface Rule {
  /** The settings that list columns, and how the stage uses those. */
  keys?: Record<string, Use['use']>;
  /** Adds what else decides the rows of one output. */
  steer?(inputs: Inputs, link: Link, into: Rows): void;
  /** Gives what makes the columns of one output that the stage's settings define. */
  maker?(inputs: Inputs, into: Rows): (column: Column) => Value | undefined;
  /** Its derivations name columns without their link. */
  bare?: boolean;
  aggregates?: boolean;
  /** A column that several inputs have takes the values of all. */
  unites?: boolean;
  /** A column that an output does not list may not be the first input's of that name. */
  reshapes?: boolean;
}

const FILTER_WORD = /^(?:and|or|not|is|null|like|between|true|false)$/i;
const ASSIGNMENT = /^([\w.$#]+)\s*(?::[^=]*)?=\s*(.+)$/s;
const IGNORED_SPEC = /^(?:keep|drop|nowarn)\b|^$/i;

function keysOf({ stage, parameters }: Inputs, setting: string): string[] {
  return valuesOf(stage.settings.get(setting)).map((key) => parameters.fill(key));
}

export function steerByKeys(inputs: Inputs, keys: Rule['keys'] = {}): void {
  for (const [setting, use] of Object.entries(keys))
    for (const key of keysOf(inputs, setting)) inputs.use(use, inputsOf(inputs.required(key, inputs.shared)));
}

/** Of a Transformer: it takes the rows that the outputs before it do not. */
export function isOtherwise({ atSource }: Link): boolean {
  return atSource.get('reject') === '1';
}

function constraints(inputs: Inputs, link: Link, into: Rows): void {
  const { outputs, settings, variables } = inputs.stage;

  const conditions = (isOtherwise(link) ? outputs.slice(0, outputs.indexOf(link) + 1) : [link]).flatMap(
    ({ atSource }) => atSource.get('constraint') ?? [],
  );
  const loop =
    settings.get('loopcondition') ?? variables.find(({ name }) => name === '$LoopCondition')?.expression;
  for (const condition of [...conditions, loop ?? ''])
    inputs.use('filter', inputs.read(condition, into), into);
}

/** The rejects, and an output of a stage that stops at a row's first match, depend on other outputs' clauses. */
function whereClauses(inputs: Inputs, link: Link, into: Rows): void {
  const { settings, outputs } = inputs.stage;
  const place = outputs.filter(({ role }) => role !== 'reject').indexOf(link);
  const clauses = listOf(settings.get('where'));
  const leadsHere = clauses.map(
    ({ options }) => Number(options.find(({ name }) => name === 'target')?.value ?? place) === place,
  );
  const lastOwn = leadsHere.lastIndexOf(true);
  clauses.forEach(({ value }, each) => {
    if (link.role !== 'reject' && !leadsHere[each] && !(settings.has('first') && each < lastOwn)) return;
    const clause = inputs.parameters.fillSql(value, (work) => into.origins.budget.spend(work));
    const names = mentionsIn(clause).filter(({ name }) => !FILTER_WORD.test(name));
    if (names.length === 0 && clause.includes('#'))
      into.gaps.push(`A condition of stage ${inputs.title} is known only when the job runs.`);
    inputs.use('filter', inputsOf(names.flatMap(({ name }) => inputs.required(name, into))), into);
  });
}

function serverGroups(inputs: Inputs, { columns }: Link, into: Rows): void {
  for (const { name, isGroup } of columns) {
    const value = isGroup && into.get(name);
    if (value) inputs.use('group', inputsOf([value]), into);
  }
}

function serverSort(inputs: Inputs, _: Link, into: Rows): void {
  for (const key of inputs.stage.settings.get('sortspec')?.split(',') ?? [])
    inputs.use('sort', inputsOf(inputs.required(key.trim().split(/\s/)[0], into)), into);
}

/** The columns that are compared, which may be all that both inputs have. */
function compared(inputs: Inputs): Value[] {
  const all = keysOf(inputs, 'selection').some((mode) => mode.startsWith('all'));
  const [first] = inputs.rows.values();
  const names = all
    ? [...first.columns.keys()]
    : ['key', 'value', 'field'].flatMap((each) => keysOf(inputs, each));
  return names.map((name) => inputs.everywhere(name)).flatMap((values) => (values.length > 1 ? values : []));
}

/** Of a column whose derivation is a call without arguments, such as `KeyChange()`. */
function flag(pattern: RegExp, read: (inputs: Inputs) => Value[], effect = CONDITION): Rule['maker'] {
  return (inputs) =>
    ({ name, expression = '' }) =>
      pattern.test(expression) ? inputs.made(name, expression, inputsOf(read(inputs), effect)) : undefined;
}

function summed(inputs: Inputs): Value[] {
  const [kept, dropped] = ['keepcol', 'dropcol'].map((each) => new Set(keysOf(inputs, each).map(foldCase)));
  const columns = [...inputs.rows.values()].flatMap((rows) => [...rows.columns]);
  return columns.flatMap(([key, { value }]) =>
    (kept.size > 0 ? kept.has(key) : !dropped.has(key)) ? value : [],
  );
}

/** `define` lists how columns without a derivation are made. */
function defined(
  define: (inputs: Inputs, into: Rows) => [name: string, value: Value][],
): NonNullable<Rule['maker']> {
  return (inputs, into) => {
    const values = new Map(define(inputs, into).map(([name, value]) => [foldCase(name), value]));
    return ({ name, expression }) => (expression ? undefined : values.get(foldCase(name)));
  };
}

const reductions = defined((inputs, into) => [
  ...listOf(inputs.stage.settings.get('reduce')).flatMap(({ value: column, options }) =>
    options.map(({ name, value }): [string, Value] => {
      const read = inputsOf(inputs.required(column, into), name === 'count' ? COUNTED : AGGREGATED);
      return [value, inputs.made(value, `${name}(${column})`, read)];
    }),
  ),
  ...keysOf(inputs, 'countfield').map((name): [string, Value] => [name, inputs.made(name, 'RecCount()', [])]),
]);

const pivoted = defined((inputs, into) =>
  listOf(inputs.stage.settings.get('derive')).map(({ value: name, options }) => {
    const from = options.filter((each) => each.name === 'from').map(({ value }) => value);
    return [
      name,
      inputs.made(name, from.join(', '), inputsOf(from.flatMap((each) => inputs.required(each, into)))),
    ];
  }),
);

/** Column Import cuts the column `field` into those of `schema`, and Column Export does the reverse. */
function recut(from: string, to: string, verb: string): Rule['maker'] {
  return (inputs, into) => {
    const [sources, targets] = [from, to].map((setting) => keysOf(inputs, setting));
    if (sources.length === 0 || targets.length === 0)
      into.gaps.push(`Stage ${inputs.title} does not list the columns of its record.`);
    const made = new Set(targets.map(foldCase));
    const read = inputsOf(
      sources.flatMap((each) => inputs.required(each, into)),
      TRANSFORMED,
    );
    return ({ name }) =>
      made.has(foldCase(name)) ? inputs.made(name, `${verb}(${sources.join(', ')})`, read) : undefined;
  };
}

/** `new:type = conversion[options](old)`. Other columns pass under their own names. */
const modified: Rule['maker'] = (inputs, into) => {
  const values = new Map<string, Value>();
  let isKnown = !inputs.stage.settings.has('specfile');
  for (const spec of valuesOf(inputs.stage.settings.get('modifyspec')).flatMap((each) =>
    each.replace(/\[[^[\]]*\]/g, '').split(';'),
  )) {
    const [, name, source = ''] = ASSIGNMENT.exec(spec.trim()) ?? [];
    const argument = /\(\s*([\w.$]+)\s*(?:,[^()]*)?\)$/.exec(source)?.[1];
    if (!argument && !isOneName(source)) {
      isKnown &&= IGNORED_SPEC.test(spec.trim());
      continue;
    }
    const read = inputsOf(inputs.required(argument ?? source, into), argument ? TRANSFORMED : COPIED);
    values.set(foldCase(name), inputs.made(name, source, read));
  }
  if (!isKnown) into.gaps.push(`The specification of stage ${inputs.title} is known only when the job runs.`);
  return ({ name }) =>
    values.get(foldCase(name)) ??
    (isKnown ? inputs.required(name, into).at(0) : undefined) ??
    inputs.made(name, name, []);
};

const comparison: Rule = {
  reshapes: true,
  keys: { key: 'join' },
  steer: (inputs, _, into) => inputs.use('filter', inputsOf(compared(inputs)), into),
  maker: flag(/^(?:ChangeCode|DiffCode|Diff)\(\)$/i, compared),
};

const PASSING = ['PxCopy', 'PxHead', 'PxTail', 'PxSample', 'PxPeek', 'PxLookup', 'PxSCD', 'PxWaveGenerator'];
const GENERATING = ['PxColumnGenerator', 'PxSurrogateKeyGenerator', 'PxSurrogateKeyGeneratorN'];
const SERVER_PIPES = ['CCollector', 'CPartitioner', 'CIPC', 'CIPCStage', 'InterProcess'];

const RULES: Record<string, Rule> = {
  ...Object.fromEntries([...PASSING, ...GENERATING].map((type) => [type, {}])),
  ...Object.fromEntries(SERVER_PIPES.map((type) => [type, { unites: true }])),
  CTransformerStage: { steer: constraints },
  PxFilter: { steer: whereClauses },
  PxSwitch: { keys: { key: 'filter', selector: 'filter' } },
  PxJoin: { keys: { key: 'join' } },
  PxMerge: { keys: { key: 'join' } },
  PxFunnel: { keys: { key: 'sort' }, unites: true, bare: true },
  PxRemDup: { keys: { key: 'group' } },
  PxSort: {
    keys: { key: 'sort' },
    maker: flag(/^(?:Cluster)?KeyChange\(\)$/i, (inputs) =>
      keysOf(inputs, 'key').flatMap((key) => inputs.everywhere(key)),
    ),
  },
  PxAggregator: { keys: { key: 'group' }, aggregates: true, maker: reductions },
  PxChecksum: { maker: flag(/^Checksum\(\)$/i, summed, TRANSFORMED) },
  PxColumnImport: { maker: recut('field', 'schema', 'Import'), reshapes: true },
  PxColumnExport: { maker: recut('schema', 'field', 'Export'), reshapes: true },
  PxModify: { maker: modified, reshapes: true },
  PxChangeCapture: comparison,
  PxDifference: comparison,
  PxChangeApply: { keys: { key: 'join' }, unites: true, reshapes: true },
  PxPivot: { keys: { groupby: 'group' }, bare: true, maker: pivoted },
  Pivot: { bare: true },
  PivotPX: { bare: true },
  AGGREGATOR: { steer: serverGroups, aggregates: true, bare: true },
  sort: { steer: serverSort, bare: true },
};

const BY_TYPE = new Map(Object.entries(RULES).map(([type, rule]) => [foldCase(type), rule]));

export function ruleFor(type: string): Rule | undefined {
  return BY_TYPE.get(foldCase(type));
}
