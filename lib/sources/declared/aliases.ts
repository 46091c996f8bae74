import type { Alias } from '@/lib/model/facts';
import type { Instant } from '@/lib/model/time';
import { needsAll, type Signature } from '@/lib/sources/files/signature';
import { nameIn, orNull, type Cells } from './rows';

export const DECLARED_ALIASES: Signature<'declared_aliases'> = {
  format: 'declared_aliases',
  marks: ['alias dataset', 'alias alias_column', 'old_dataset', 'new_dataset'],
  columns: {
    alias: ['alias_dataset', 'old_name', 'old_dataset', 'old_table'],
    dataset: ['same_as', 'canonical', 'canonical_name', 'new_name', 'new_dataset', 'new_table'],
    alias_column: ['old_column'],
    column: ['same_as_column', 'new_column'],
  },
  lacks: needsAll('alias', 'dataset'),
};

export function readAlias(cells: Cells, at: Instant): Alias {
  const column = orNull(cells('alias_column'));
  const sameAsColumn = orNull(cells('column'));
  if ((column === null) !== (sameAsColumn === null)) {
    throw new Error('set both alias_column and column to join two columns, or neither to join two datasets.');
  }
  const [name, sameAs] = [nameIn(cells, 'alias'), nameIn(cells, 'dataset')];
  return { evidence: 'declared', name, sameAs, column, sameAsColumn, at };
}
