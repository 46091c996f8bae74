/** Source tables whose rows have a time, and are staged as one. */
import type { SystemTable } from '@/lib/model/system-tables';
import type { Instant } from '@/lib/model/time';
import type { Parameters } from '@/lib/store/engine';
import type { Pass } from './pass';
import type { TableName } from './source-tables';

export interface FeedKind {
  stage: SystemTable;
  tables: TableName[];
  /** Its file in `sql/sync/source`. */
  sql: string;
  /** The time by which that file slices the rows. */
  time: string;
  parameters?: Parameters;
}

export interface Feed extends FeedKind {
  /** The pass over the place that has its tables. */
  pass: Pass;
  /** One for each table. */
  queries: string[];
  start: Instant;
}
