import type { BatchReport } from '@/lib/sync/batch';
import type { Balance, Range } from '@/lib/sync/ledger/ledger';

/** A range of one source catalog that a rereading has finished. */
export interface Stretch extends Range {
  place: string;
  /** The names of the tables that were compared. */
  sources: string[];
  /** False once any table of the place has failed. */
  isWhole: boolean;
  balances: Balance[];
  batches: BatchReport[];
}

/** Steers a replay or a reconciliation. */
export interface Rereading {
  /** A period is passed over if a batch after this version took just the rows that the source has. */
  trustedAfter: number;
  /** What is left to read of a source catalog. */
  rangesOf(place: string): Range[];
  /** Resolves to whether to go on with that place. */
  finished(stretch: Stretch): Promise<boolean>;
}
