import type { VisibleLineage } from '@/lib/access/gate';
import type { Span } from '@/lib/graph/spans';
import { type DerivedColumn, rowsOf } from '@/lib/model/derivation';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { datasetsIn, mayReadGaps, readDerivations, seesAllIn, type StatedDerivation } from './derivations';
import type { SqlStep, SqlText } from './shapes/sql';
import { StatedNames } from './stated-names';
import type { Testimony } from './testimony';

export interface ShownDerivation extends StatedDerivation {
  seesAll: boolean;
  /** By canonical id. Those that the viewer may not see are under undefined. */
  columns: Map<number | undefined, DerivedColumn[]>;
}

/** The columns of a derivation that an answer is about. */
export interface Excerpt {
  of: ShownDerivation;
  columns: DerivedColumn[];
}

/** A metric has only the gaps of its own widget. */
function gapsIn({ of, columns }: Excerpt): string[] {
  return [...new Set(columns.flatMap((column) => rowsOf(of.derivation, column).gaps))];
}

/** Derivations, with their names taken through aliases and the mask to the ids of columns. */
export class ShownDerivations {
  private readonly names: StatedNames;
  private byTarget = new Map<number, ShownDerivation[]>();

  private constructor(
    private readonly lineage: VisibleLineage,
    private readonly testimony: Testimony,
  ) {
    this.names = new StatedNames(lineage);
  }

  static async of(lineage: VisibleLineage, testimony: Testimony, spans: Span[]): Promise<ShownDerivations> {
    const shown = new ShownDerivations(lineage, testimony);
    const all = await readDerivations(lineage, spans);
    const named = all.flatMap(({ derivation }) => datasetsIn(derivation));
    await shown.names.load(
      named,
      all.map(({ target }) => target),
    );
    const opened = all.map((stated) => ({
      ...stated,
      seesAll: seesAllIn(lineage, stated),
      columns: groupBy(stated.derivation.columns, ({ name }) => shown.names.columnIn(stated.target, name)),
    }));
    shown.byTarget = groupBy(opened, ({ target }) => target);
    return shown;
  }

  /** Undefined for one that is hidden. */
  columnNamed(name: { dataset: string; column: string }): number | undefined {
    return this.names.column(name);
  }

  datasetNamed(name: string): number | undefined {
    return this.names.dataset(name);
  }

  /** Of the derivations of some datasets, those in which `pick` finds columns. */
  excerpts(datasets: number[], pick: (each: ShownDerivation) => DerivedColumn[] | undefined): Excerpt[] {
    return datasets
      .flatMap((dataset) => this.byTarget.get(dataset) ?? [])
      .map((of) => ({ of, columns: pick(of) ?? [] }))
      .filter(({ columns }) => columns.length > 0);
  }

  whyWithheld(excerpt: Excerpt): SqlText['withheld'] {
    if (!excerpt.of.seesAll) return 'hidden';
    return mayReadGaps(this.lineage, gapsIn(excerpt)) ? null : 'unresolved';
  }

  /** The derivations of some datasets that write no column, and only decide which rows remain. */
  deletions(datasets: number[]): Excerpt[] {
    return datasets
      .flatMap((dataset) => this.byTarget.get(dataset) ?? [])
      .filter(
        ({ derivation: { columns, uses, gaps } }) => columns.length + gaps.length === 0 && uses.length > 0,
      )
      .map((of) => ({ of, columns: [] }));
  }

  /** In the order in which they last ran, or stand in their text. `stepsIn` is asked only about readable text. */
  texts(excerpts: Excerpt[], stepsIn: (readable: Excerpt) => SqlStep[]): SqlText[] {
    const stated = excerpts.map((excerpt) => {
      const { of } = excerpt;
      const withheld = this.whyWithheld(excerpt);
      const isCode = this.testimony.originsOf(of.process_id, [of.link_id]).includes('code');
      const text = {
        origin: isCode ? ('code' as const) : ('sql' as const),
        withheld,
        steps: withheld ? [] : stepsIn(excerpt),
        gaps: withheld ? [] : gapsIn(excerpt),
      };
      const [last, place] = [this.testimony.lastStated(of), of.derivation.place ?? 0];
      return { text, key: JSON.stringify(text), since: of.valid_from, last, place };
    });
    type Stated = (typeof stated)[number];
    const inOrder = (a: Stated, b: Stated): number =>
      a.last - b.last || a.place - b.place || compareNames(a.key, b.key);
    // Statements that differ only in other columns say one thing of this one.
    return [...groupBy(stated.sort(inOrder), ({ key }) => key).values()]
      .map((alike) => ({
        ...alike[alike.length - 1],
        since: alike.reduce((first, { since }) => Math.min(first, since), Infinity),
      }))
      .sort(inOrder)
      .map(({ text, since, last }) => ({
        ...text,
        since: formatTime(since),
        last_run: text.origin === 'code' ? null : formatTime(last),
      }));
  }
}

/** The canonical datasets that a column is in: several only if a declared rename moved it. */
export function datasetsOf({ nodes, columns, twins }: VisibleLineage, column: number): number[] {
  return [...new Set(twins.of(column).map((id) => nodes.canonical[columns.datasetOf[id]]))];
}
