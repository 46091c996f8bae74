import type { VisibleLineage } from '@/lib/access/gate';

export const EXPORT_FORMATS = ['json', 'csv', 'markdown'] as const;
/** Only an answer that is made of statements comes as `sql`. */
export type ExportFormat = (typeof EXPORT_FORMATS)[number] | 'sql';

export interface Export {
  formats: readonly [ExportFormat, ...ExportFormat[]];
  /** In any format that is asked for it is a file with a hash, even in part. */
  isSealed?: boolean;
  stream(lineage: VisibleLineage, input: object, format: ExportFormat): Promise<AsyncIterable<string>>;
}
