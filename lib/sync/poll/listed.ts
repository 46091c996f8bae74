/** What a pass remembers of a source's catalogs and tables. */
import { z } from 'zod';
import type { Instant } from '@/lib/model/time';
import type { TableName } from './source-tables';

export interface Catalogs {
  /** Null is the home metastore. */
  metastore: string | null;
  names: string[];
  complete: string[];
  /** Those that a grant would make complete. */
  partial: string[];
}

export const stampRow = z.object({
  table_catalog: z.string(),
  name: z.string(),
  created_at: z.number().nullable(),
  altered_at: z.number().nullable(),
});
export type Stamp = z.infer<typeof stampRow>;

export interface TableLook {
  at: Instant;
  catalogs: Map<string, { digest: string; tables: Map<string, Stamp> }>;
}

/** What the last whole listing of a source found, and the last look for changes since. */
export interface Listed {
  readable: Map<TableName, string>;
  catalogs: Catalogs | undefined;
  look: TableLook | undefined;
}
