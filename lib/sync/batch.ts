import type { Facts } from '@/lib/model/facts';
import type { SystemTable } from '@/lib/model/system-tables';
import type { StageSource } from '@/lib/store/engine';
import type { StatementTexts } from './sql/statement-texts';

export type TableSource = StageSource & { texts?: StatementTexts };

/** What one transaction folds into the store. */
export interface Batch {
  /** Whole, or in parts, of which none is kept once it is staged. */
  facts?: Facts | AsyncIterable<Partial<Facts>>;
  /** Each in the shape that `SYSTEM_TABLES` gives it, but the query history in that of `STAGED_HISTORY`. */
  systemTables?: Partial<Record<SystemTable, TableSource>>;
  /**
   * Set by a sync, whose listings come often and in order: only what changed is kept of them, and a listed
   * table that a staged tag view does not name has no tags.
   */
  live?: boolean;
}

export interface BatchReport {
  /** Rows of lineage read, repeats included. */
  rows: number;
  /** Writes, columns and edge rows that the store did not have. */
  newWrites: number;
  newColumns: number;
  newEdges: number;
}

export function totalOf(batches: BatchReport[]): BatchReport {
  const total = (figure: keyof BatchReport): number => batches.reduce((sum, batch) => sum + batch[figure], 0);
  return {
    rows: total('rows'),
    newWrites: total('newWrites'),
    newColumns: total('newColumns'),
    newEdges: total('newEdges'),
  };
}
