import type { Facts } from '@/lib/model/facts';
import type { SystemTable } from '@/lib/model/system-tables';
import type { StageSource } from '@/lib/store/engine';

/** What one transaction folds into the store. */
export interface Batch {
  facts?: Facts;
  /** Each in the shape that `SYSTEM_TABLES` gives it. */
  systemTables?: Partial<Record<SystemTable, StageSource>>;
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
