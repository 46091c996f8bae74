/** The flows of one process. It pairs an input with an output only where that is stated or there is no choice. */
import type { Derivation } from '@/lib/model/derivation';
import type { Flow } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { foldCase, MAX_NAME_LENGTH, nodeKey } from '@/lib/model/names';
import { columnFlow, datasetFlow } from '@/lib/sources/mappings';
import { flowsOf } from '@/lib/sources/sql/flows';
import { redact } from '@/lib/sql-lineage/redact';
import type { SchemaColumn } from '@/lib/sql-lineage/lineage';
import type { End } from './entities';
import type { Mapping } from './format';
import { nameOfDataset } from './naming';
import type { ColumnStep, Process } from './processes';

const MAX_EXPRESSION = 10_000;
const MAX_PAIRS = 200_000;

type Schemas = Record<string, SchemaColumn[] | undefined>;

/** The statement ran, so its literals may be personal data. */
function shown(expression: string): string | undefined {
  return expression.length > MAX_EXPRESSION
    ? undefined
    : redact(`SELECT ${expression}`)?.replace(/^SELECT /, '');
}

function derivationsOf({ steps, faults }: Process): Flow[] {
  const written = [...steps.values()].flatMap((step) => {
    const isPaired = step.outputs.length === 1 || step.inputs.length <= 1;
    if (!isPaired) faults.add('It does not say which of several columns feeds which.');
    return isPaired ? step.outputs.map((output) => ({ ...step, output })) : [];
  });
  const gaps = [...faults];
  return [...groupBy(written, ({ output }) => output.dataset)].flatMap(([target, own]) => {
    const derivation: Derivation = { columns: [], steps: [], uses: [], reads: [], gaps };
    const add = ({
      inputs,
      output: { column: name = '' },
      isCopy,
      expression,
    }: ColumnStep & { output: End }): void => {
      const columns = inputs.map(({ dataset, column = '' }) => ({ dataset, column }));
      const text = expression && shown(expression);
      const transform = isCopy ? 'copied' : 'transformed';
      const steps = text ? [derivation.steps.push({ name, expression: text, steps: [], columns }) - 1] : [];
      derivation.columns.push({
        name,
        sources: columns.map((each) => ({ ...each, transform })),
        uses: [],
        steps,
      });
    };
    own
      .sort((first, second) => (first.output.column ?? '').localeCompare(second.output.column ?? '', 'en'))
      .forEach(add);
    derivation.reads = [...new Set(own.flatMap(({ inputs }) => inputs.map(({ dataset }) => dataset)))];
    return flowsOf(target, derivation);
  });
}

/** A mapping names a dataset by its qualified name, in any case. */
function datasetsFor(written: string, ends: Map<string, string>, { faults, isWhole }: Process): string[] {
  if (written === '*') return [...new Set(ends.values())];
  const found = ends.get(written) ?? [...ends].find(([name]) => foldCase(name) === foldCase(written))?.[1];
  if (found !== undefined) return [found];
  // A lineage response leaves out what lies to the side, though the mapping has it.
  const isUri = /^\w+:\/\//.test(written) && !/^https?:\/\/(?![^/]*\.core\.)/i.test(written);
  if (!isWhole && isUri && written.length <= MAX_NAME_LENGTH)
    return [nameOfDataset({ typeName: '', qualifiedName: written })];
  faults.add('Its columnMapping names a dataset that is not among its inputs and outputs in this import.');
  return [];
}

function mappedFlows({ source, sink, columns }: Mapping, process: Process, schemas: Schemas): Flow[] {
  const [sources, targets] = [
    datasetsFor(source, process.inputs, process),
    datasetsFor(sink, process.outputs, process),
  ];
  if (targets.length > 1 || sources.length * columns.length > MAX_PAIRS) {
    process.faults.add('Its columnMapping applies to too many datasets at once.');
    return [];
  }
  // Even a copy may merge files of several layouts.
  const isOnly = sources.length === 1;
  return targets.flatMap((target) =>
    sources.flatMap((dataset) => {
      const known = isOnly ? undefined : schemas[nodeKey(dataset)]?.map(({ name }) => foldCase(name));
      const has = (column: string): boolean => known?.includes(foldCase(column)) ?? isOnly;
      if (!known && !isOnly && columns.length > 0)
        process.faults.add('Its columnMapping does not say which input has which column.');
      const flows = columns
        .filter(([from]) => has(from))
        .map(([from, to]) => columnFlow('direct', dataset, from, target, to));
      return [...flows, datasetFlow('table', dataset, target)];
    }),
  );
}

export function flowsOfProcess(process: Process, schemas: Schemas): Flow[] {
  const flows = [
    ...process.mappings.flatMap((each) => mappedFlows(each, process, schemas)),
    ...derivationsOf(process),
  ];
  const steps = [...process.steps.values()];
  const [inputs, outputs] = (['inputs', 'outputs'] as const).map((side) => [
    ...new Set([
      ...process[side].values(),
      ...steps.flatMap((step) => step[side].map(({ dataset }) => dataset)),
    ]),
  ]);
  if (outputs.length === 0)
    return [...flows, ...inputs.map((input) => datasetFlow('read', input, process.name))];
  const written = outputs.map((output) => datasetFlow('write', null, output));
  if (inputs.length === 0) return [...flows, ...written];
  if (inputs.length === 1 || outputs.length === 1)
    return [
      ...flows,
      ...inputs.flatMap((input) => outputs.map((output) => datasetFlow('table', input, output))),
    ];
  const [sources, targets] = [
    new Set(flows.map(({ source }) => source)),
    new Set(flows.map(({ target }) => target)),
  ];
  const unfed = written.filter(({ target }) => !targets.has(target));
  const unpaired = inputs.filter((input) => unfed.length > 0 || !sources.has(input));
  return [
    ...flows,
    ...(unpaired.length > 0 ? written : []),
    ...unpaired.map((input) => datasetFlow('unpaired', input, process.name)),
  ];
}
