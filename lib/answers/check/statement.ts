import type { Where } from '@/lib/answers/shapes/check';
import type { Gap, StatementLineage } from '@/lib/sql-lineage/lineage';

export interface Statement extends StatementLineage {
  where: Where;
  /** Its place among its file's statements. */
  index: number;
  /** Its target, if the name is whole. */
  table: string | undefined;
  /** A dbt model runs again and again, and after its parents. */
  isModel?: true;
}

export const isDefinition = ({ kind }: Statement): boolean => kind === 'create' || kind === 'clone';

export const isNameGap = ({ kind }: Gap): boolean => kind === 'unknown_table' || kind === 'dynamic_sql';

/** `REPLACE COLUMNS` of an unknown schema can only be reported as columns added. */
export const isReplacingColumns = ({ gaps }: Statement): boolean =>
  gaps.some(({ kind }) => kind === 'unknown_schema');

export function newNameOf({ changes }: Statement): string | undefined {
  return changes.find((each) => each.change === 'rename_table')?.to;
}
