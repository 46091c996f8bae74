import type { DerivationStream } from '@/lib/answers/derivation/derivation';
import type { Gap } from '@/lib/answers/shapes/common';
import type {
  ColumnRef,
  DerivedField,
  Transformation,
  TransformationInput,
} from '@/lib/answers/shapes/derivation';
import type { SqlStep } from '@/lib/answers/shapes/sql';
import { formatName } from '@/lib/model/names';
import type { ExportFormat } from './export-format';
import { asMarkdown } from './markdown';
import { asCsv, asJsonWith, type Cells } from './tabular';

const withNotes = ({ dataset, column }: ColumnRef, notes: (string | false | null)[]): string => {
  const said = notes.filter(Boolean).join(', ');
  return formatName(dataset, column) + (said && ` (${said})`);
};

interface Line {
  origin: string;
  since: string;
  last_run?: string | null;
  step?: SqlStep;
  note: string | null;
}

function linesOf({ origins, since, inputs, sql }: Transformation): Line[] {
  const known = inputs.length > 0 ? 'No SQL is on record' : 'Only deletes rows';
  const note = origins.length > 0 ? known : 'Hidden';
  if (sql.length === 0) return [{ origin: origins.join(', '), since, note }];
  return sql.flatMap(({ withheld, steps, gaps, ...stated }): Line[] => {
    if (withheld) return [{ ...stated, note: `SQL withheld: ${withheld}` }];
    if (steps.length === 0) return [{ ...stated, note: ['Passed on by *.', ...gaps].join(' ') }];
    return steps.map((step) => ({ ...stated, step, note: gaps.join(' ') }));
  });
}

function inputText(input: TransformationInput): string {
  const { transforms, opaque, disagreement } = input;
  return withNotes(input, [...transforms, opaque && 'opaque', disagreement && `${disagreement.only} only`]);
}

/** What all the steps share stands on the first, since a union may have thousands of steps and of inputs. */
function rowOf(field: DerivedField, made?: Transformation, line?: Line, isFirst = true): Cells {
  const shared = isFirst ? made : undefined;
  return {
    stage: field.stage,
    dataset: field.dataset,
    column: field.column,
    process: made?.process.name ?? null,
    label: made?.process.label ?? null,
    origin: line?.origin ?? null,
    since: line?.since ?? null,
    last_run: line?.last_run ?? null,
    inputs: shared
      ? [...shared.inputs.map(inputText), ...shared.rows_of.map(({ name }) => `${name} (rows)`)].join('; ')
      : null,
    within: line?.step?.within ?? null,
    step: line?.step?.name ?? null,
    expression: line?.step?.expression ?? null,
    uses: shared?.uses.map((use) => withNotes(use, use.uses)).join('; ') ?? null,
    note: line?.note ?? null,
    unknown_from: isFirst ? field.unknown_from.map(({ name }) => name).join('; ') : null,
    cycle: field.cycle,
    gone: field.gone,
  };
}

export function fieldRows(field: DerivedField): Cells[] {
  if (field.transformations.length === 0) return [rowOf(field)];
  return field.transformations.flatMap((made) =>
    linesOf(made).map((line, at) => rowOf(field, made, line, at === 0)),
  );
}

const COLUMNS = [
  ...['stage', 'dataset', 'column', 'process', 'label', 'origin', 'since', 'last_run', 'inputs', 'within'],
  ...['step', 'expression', 'uses', 'note', 'unknown_from', 'cycle', 'gone', 'gap'],
];

function gapRow({ kind, message, examples = [] }: Gap): Cells {
  const named = examples.map(({ source, target }) => [source, target].filter(Boolean).join(' -> '));
  return { gap: kind, note: message, inputs: named.join('; ') };
}

/** A file that is kept as evidence must say for itself what it lacks, so the gaps are its first rows. */
async function* rowPages({ head, pages }: DerivationStream): AsyncIterable<Cells[]> {
  yield head.gaps.map(gapRow);
  for await (const fields of pages) yield fields.flatMap(fieldRows);
}

/** The text of a derivation, a piece at a time. */
export function exportDerivation(stream: DerivationStream, format: ExportFormat): AsyncIterable<string> {
  if (format === 'json') return asJsonWith(stream.head, 'columns', stream.pages);
  return (format === 'csv' ? asCsv : asMarkdown)({ columns: COLUMNS, pages: rowPages(stream) });
}
