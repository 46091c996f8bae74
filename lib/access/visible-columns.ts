import type { Columns } from '@/lib/graph/columns';
import { compareNames, placeholder } from '@/lib/model/names';
import type { Pseudonyms } from './pseudonyms';
import type { VisibleNodes } from './visible-nodes';

/** The columns as one sight shows them: those of a hidden dataset have placeholders for names. */
export class VisibleColumns {
  constructor(
    private readonly columns: Columns,
    private readonly nodes: VisibleNodes,
    private readonly pseudonyms: Pseudonyms,
    /** Whether a column had been heard of by the time asked about. */
    readonly existed: (id: number) => boolean,
  ) {}

  get datasetOf(): Int32Array {
    return this.columns.datasetOf;
  }

  isShown(id: number): boolean {
    return this.nodes.showsColumnsOf(this.columns.datasetOf[id]);
  }

  async load(datasets: Iterable<number>): Promise<void> {
    await this.columns.load(datasets);
  }

  loadAll(): Promise<void> {
    return this.columns.loadAll();
  }

  of(dataset: number): readonly number[] {
    return this.nodes.showsColumnsOf(dataset) ? this.columns.of(dataset) : [];
  }

  spelling(id: number): string {
    return this.isShown(id) ? this.columns.spelling(id) : placeholder(this.pseudonyms.token(id));
  }

  key(id: number): string {
    return this.isShown(id) ? this.columns.key(id) : this.spelling(id);
  }

  /** By name, and the hidden last, by token. */
  compare(first: number, second: number): number {
    const [shown, other] = [this.isShown(first), this.isShown(second)];
    if (shown !== other) return shown ? -1 : 1;
    if (shown) return compareNames(this.columns.key(first), this.columns.key(second));
    return this.pseudonyms.number(first) - this.pseudonyms.number(second);
  }

  /** Visits each loaded column that is shown, if `match` makes something of its case-folded name. */
  forEachMatch<Match>(
    match: (key: string, spelling: string) => Match | undefined,
    visit: (column: number, match: Match) => void,
  ): void {
    const { keys, spellings, nameOf, size } = this.columns;
    const matches = keys.map((key, name) => match(key, spellings[name]));
    if (matches.every((found) => found === undefined)) return;
    for (let column = 0; column < size; column++) {
      const found = matches[nameOf[column]];
      if (found !== undefined && this.isShown(column) && this.existed(column)) visit(column, found);
    }
  }
}
