/** How a value came about. Trails share their parts, so joining them costs nothing until one is followed. */
import type { Derivation, DerivationStep } from '@/lib/model/derivation';
import type { Transform } from '@/lib/model/kinds';
import type { ColumnName } from '@/lib/sql-lineage/lineage';

/** `idle`: named to no effect, but needed. `lost`: it passes through something that is not followed. */
export type Passage = Transform | 'idle' | 'lost';

export interface Trail {
  inputs: Trail[];
  /** Whether any dataset lies behind it. */
  hasData: boolean;
  passage?: Passage;
  column?: ColumnName;
  /** A dataset whose rows it rests on. */
  rows?: string;
  step?: Pick<DerivationStep, 'name' | 'within' | 'expression'>;
  /** The steps to show in place of `inputs`, where SQL gives its steps apart from its sources. */
  shown?: Trail[];
  gap?: string;
}

export const NOTHING: Trail = { inputs: [], hasData: false };

export const ofColumn = (dataset: string, column: string): Trail => ({
  inputs: [],
  hasData: true,
  column: { dataset, column },
});

export const ofRows = (rows: string): Trail => ({ inputs: [], hasData: true, rows });

export function joined(inputs: Trail[]): Trail {
  return inputs.length === 1 ? inputs[0] : { inputs, hasData: inputs.some(({ hasData }) => hasData) };
}

export function passed(passage: Passage, inputs: Trail[]): Trail {
  return { inputs, hasData: inputs.some(({ hasData }) => hasData), passage };
}

export function stepped(step: Trail['step'], input: Trail): Trail {
  return { inputs: [input], hasData: input.hasData, step };
}

/** What it was made of is known only by table. */
export function unknown(gap: string, inputs: Trail[] = []): Trail {
  return { ...passed('lost', inputs), gap };
}

/** Constants lose nothing by passing through what is not followed. */
export function lost(gap: string, inputs: Trail[]): Trail {
  return inputs.some(({ hasData }) => hasData) ? unknown(gap, inputs) : joined(inputs);
}

export interface Result {
  columns: Map<string, Trail>;
  rows: Trail;
}

export function resultOf({ columns, steps, uses, idle = [], reads, gaps }: Derivation): Result {
  const trailOf = ({ dataset, column }: ColumnName): Trail => ofColumn(dataset, column);
  const used = (list: Derivation['uses']): Trail[] => list.map((each) => passed(each.use, [trailOf(each)]));
  const shown = steps.map(({ name, within, expression }): Trail => {
    return { ...NOTHING, step: { name, within: within ?? 'custom SQL', expression } };
  });
  steps.forEach((step, place) => {
    shown[place].inputs = [...step.steps.map((inner) => shown[inner]), ...step.columns.map(trailOf)];
  });
  const tables = reads.map(ofRows);
  return {
    columns: new Map(
      columns.map(({ name, sources, uses, steps }) => {
        const inputs = [...sources.map((each) => passed(each.transform, [trailOf(each)])), ...used(uses)];
        const own = steps.length > 0 ? steps.map((step) => shown[step]) : undefined;
        return [name, { ...passed('copied', inputs), shown: own }];
      }),
    ),
    rows: joined([
      ...tables,
      ...used(uses),
      passed('idle', idle.map(trailOf)),
      ...gaps.map((gap) => unknown(gap, tables)),
    ]),
  };
}
