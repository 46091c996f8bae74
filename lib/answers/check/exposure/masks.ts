import type { Statement } from '@/lib/answers/check/statement';
import { foldCase } from '@/lib/model/names';

interface Mask {
  isSet: boolean;
  by: Statement;
}

/** What a change does to the column masks of one table. A table that is only replaced keeps them. */
export class Masks {
  private readonly byKey = new Map<string, Mask>();
  private wentWithTable?: Mask;

  /** Those of a name whose table a statement has dropped or renamed. */
  static goneWith(by: Statement): Masks {
    const masks = new Masks();
    masks.wentWithTable = { isSet: false, by };
    return masks;
  }

  /** Undefined where the live mask, or the lack of one, stands. */
  of(key: string): Mask | undefined {
    return this.byKey.get(key) ?? this.wentWithTable;
  }

  /** Of a statement that may not run, only what takes a mask off counts. */
  apply(by: Statement): void {
    const { byKey } = this;
    for (const change of by.changes) {
      if (change.change !== 'drop_column' && change.change !== 'rename_column') continue;
      const mask = byKey.get(foldCase(change.column));
      if (!mask || change.field !== undefined) continue;
      byKey.delete(foldCase(change.column));
      if (change.change === 'rename_column') byKey.set(foldCase(change.to), mask);
    }
    for (const { column, isSet } of by.masks ?? [])
      if (!isSet || !by.conditional) byKey.set(foldCase(column), { isSet, by });
  }
}
