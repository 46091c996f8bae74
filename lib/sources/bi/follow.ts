/** From trails to the derivation of one dataset. */
import type { Derivation, DerivationStep, DerivedColumn } from '@/lib/model/derivation';
import { USES, VALUE_TRANSFORMS } from '@/lib/model/kinds';
import { foldCase, nodeKey } from '@/lib/model/names';
import type { ColumnName } from '@/lib/sql-lineage/lineage';
import type { Allowance } from './allowance';
import type { Passage, Trail } from './trail';

type Source = DerivedColumn['sources'][number];
type Use = Derivation['uses'][number];

const MAX_GAP = 500;
/** From showing the most of a value to showing none of it. */
const STRENGTH: Passage[] = ['copied', 'transformed', 'aggregated', 'masked', 'counted'];
const isValue = (passage: Passage): passage is Source['transform'] =>
  (VALUE_TRANSFORMS as readonly string[]).includes(passage);
const isUse = (passage: Passage): passage is Use['use'] => (USES as readonly string[]).includes(passage);

export const columnKey = ({ dataset, column }: ColumnName): string =>
  `${nodeKey(dataset)}\0${foldCase(column)}`;

function combined(outer: Passage, inner: Passage = 'copied'): Passage {
  if (outer === 'lost' || inner === 'lost') return 'lost';
  if (inner === 'idle') return inner;
  if (!isValue(outer)) return outer;
  return !isValue(inner) || STRENGTH.indexOf(inner) > STRENGTH.indexOf(outer) ? inner : outer;
}

export class Following {
  readonly steps: DerivationStep[] = [];
  readonly idle = new Map<string, ColumnName>();
  readonly reads = new Map<string, string>();
  /** By `nodeKey`, the datasets that may pass on more than the column edges say. */
  readonly unresolved = new Set<string>();
  readonly gaps = new Set<string>();
  private readonly places = new Map<Trail, number>();

  constructor(private readonly allowance: Allowance) {}

  ends(trail: Trail): Pick<DerivedColumn, 'sources' | 'uses'> {
    const sources = new Map<string, Source>();
    const uses = new Map<string, Use>();
    const seen = new Map<Trail, Passage[]>();
    const open: [Trail, Passage][] = [[trail, 'copied']];
    for (const [{ inputs, column, rows, gap, passage: own }, outer] of open) {
      const passage = combined(outer, own);
      const dataset = column?.dataset ?? rows;
      if (gap !== undefined) this.gaps.add(gap.length > MAX_GAP ? `${gap.slice(0, MAX_GAP)}…` : gap);
      if (dataset !== undefined) this.reads.set(nodeKey(dataset), dataset);
      if (dataset !== undefined && passage === 'lost') this.unresolved.add(nodeKey(dataset));
      if (column) {
        const key = columnKey(column);
        const before = sources.get(key)?.transform;
        if (passage === 'idle') this.idle.set(key, column);
        if (isUse(passage)) uses.set(`${key}\0${passage}`, { ...column, use: passage });
        if (isValue(passage) && (!before || STRENGTH.indexOf(passage) < STRENGTH.indexOf(before)))
          sources.set(key, { ...column, transform: passage });
      }
      this.allowance.spend(inputs.length);
      for (const input of inputs) {
        const passages = seen.get(input) ?? [];
        if (passages.includes(passage)) continue;
        seen.set(input, [...passages, passage]);
        open.push([input, passage]);
      }
    }
    return { sources: [...sources.values()], uses: [...uses.values()] };
  }

  /** The places of its last steps. All that lead to them are added too. */
  stepsOf(trail: Trail): number[] {
    const added: Trail[] = [];
    const nearest = (from: Trail[]): Pick<DerivationStep, 'steps' | 'columns'> => {
      const steps: number[] = [];
      const columns = new Map<string, ColumnName>();
      const open = new Set(from);
      for (const each of open) {
        this.allowance.spend(1 + each.inputs.length);
        if (each.column) columns.set(columnKey(each.column), each.column);
        if (each.passage === 'lost' || each.passage === 'idle') continue;
        if (!each.step) for (const input of each.shown ?? each.inputs) open.add(input);
        else {
          const place = this.places.get(each) ?? this.places.size;
          if (!this.places.has(each)) added.push(each);
          this.places.set(each, place);
          steps.push(place);
        }
      }
      return { steps, columns: [...columns.values()] };
    };
    const { steps } = nearest([trail]);
    for (const { step, inputs } of added) if (step) this.steps.push({ ...step, ...nearest(inputs) });
    return steps;
  }
}
