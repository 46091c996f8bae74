import { messageOf, Problem } from '@/lib/model/errors';
import type { Alias } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { nodeKey } from '@/lib/model/names';
import {
  distinctRenames,
  MAX_RULES,
  readRename,
  readRule,
  requirePrefix,
  type Stitch,
} from '@/lib/model/stitch';
import type { Instant } from '@/lib/model/time';
import { needsAll, type Signature } from '@/lib/sources/files/signature';
import { requireNoSecret } from '@/lib/sources/sql/secrets';
import { nameIn, NAMES_COLUMNS, orNull, type Cells } from './rows';

export const DECLARED_ALIASES: Signature<'declared_aliases'> = {
  format: 'declared_aliases',
  marks: ['alias dataset', 'alias alias_column', 'old_dataset', 'new_dataset'],
  columns: {
    alias: ['alias_dataset', 'old_name', 'old_dataset', 'old_table'],
    dataset: ['same_as', 'canonical', 'canonical_name', 'new_name', 'new_dataset', 'new_table'],
    alias_column: ['old_column'],
    column: ['same_as_column', 'new_column'],
    reason: [],
  },
  telling: NAMES_COLUMNS,
  lacks: needsAll('alias', 'dataset'),
};

/** An alias, or one row of a rule. */
export function readAlias(cells: Cells, at: Instant): Alias | Stitch {
  const column = orNull(cells('alias_column'));
  const sameAsColumn = orNull(cells('column'));
  if ((column === null) !== (sameAsColumn === null)) {
    throw new Error('set both alias_column and column to join two columns, or neither to join two datasets.');
  }
  if (cells('alias').endsWith('*') || cells('dataset').endsWith('*')) {
    [cells('alias'), cells('dataset')].forEach(requireNoSecret);
    const said = { reason: cells('reason'), actor: null, at };
    if (cells('dataset').toLowerCase() === 'withdrawn') {
      requirePrefix(cells('alias'));
      return {
        kind: 'rule',
        name: cells('alias'),
        sameAs: '',
        metastore: '',
        renames: [],
        stands: false,
        ...said,
      };
    }
    const renames = column === null || sameAsColumn === null ? [] : [readRename(column, sameAsColumn)];
    return { ...readRule(cells('alias'), cells('dataset')), renames, stands: true, ...said };
  }
  const [name, sameAs] = [nameIn(cells, 'alias'), nameIn(cells, 'dataset')];
  return { evidence: 'declared', name, sameAs, column, sameAsColumn, at };
}

function ruleOf(rows: Stitch[]): Stitch {
  const [first] = rows;
  const targetOf = ({ metastore, sameAs }: Stitch): string => `${metastore} ${nodeKey(sameAs)}`;
  const other = rows.find((row) => targetOf(row) !== targetOf(first));
  try {
    if (other)
      throw new Error(`it leads to both ${first.sameAs || 'nothing'} and ${other.sameAs || 'nothing'}.`);
    const renames = distinctRenames(rows.flatMap((row) => row.renames));
    return { ...first, renames, reason: rows.find((row) => row.reason)?.reason ?? '' };
  } catch (error) {
    throw new Problem('bad_input', `the rule ${first.name}: ${messageOf(error)}`);
  }
}

/** Parts a file's rows into single aliases and rules, each rule with the renames of all its rows. */
export function aliasesAndRules(rows: (Alias | Stitch)[]): { records: Alias[]; rules: Stitch[] } {
  const byPrefix = groupBy(
    rows.filter((row) => 'kind' in row),
    ({ name }) => nodeKey(name),
  );
  if (byPrefix.size > MAX_RULES) throw new Problem('too_large', `a file takes ${MAX_RULES} rules at most.`);
  return { records: rows.filter((row) => 'evidence' in row), rules: Array.from(byPrefix.values(), ruleOf) };
}
