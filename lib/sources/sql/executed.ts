/** What the text of a statement that ran adds to one of the writes that Unity Catalog recorded for it. */
import type { Flow } from '@/lib/model/facts';
import { isCatalogName, isPath, nodeKey } from '@/lib/model/names';
import { datasetFlow } from '@/lib/sources/mappings';
import type { Gap, SqlLineage, StatementLineage } from '@/lib/sql-lineage/lineage';
import { derivationOf, inSequence } from './derivation';
import { distinctFlows, flowsOf } from './flows';

/** What the lineage rows say of one write. Names are keys, without a metastore. */
export interface Recorded {
  target: string;
  /** Whether the statement wrote nothing else. */
  isOnlyTarget: boolean;
  /** Those that it read itself, and not through a view. */
  sources: string[];
  /** Those that have column rows. */
  withColumns: string[];
}

export interface Reading {
  flows: Flow[];
  replaces: boolean;
  /** The kind of its first gap or failure. It quotes nothing. */
  problem: Gap['kind'] | 'syntax' | 'too_large' | 'fault' | 'other_target' | 'other_source' | null;
}

export type Named = (dataset: string) => string;

/** With no worse gap than these, all that a statement reads is known. */
const COLUMN_GAPS: Gap['kind'][] = ['unknown_schema', 'unknown_column', 'ambiguous_column', 'mismatch'];

const DOUBTS = {
  syntax: 'A part of the statement could not be read.',
  other_source: 'Unity Catalog records a source that the statement’s text does not name.',
};

export function unexplained(source: string | null, target: string): Flow {
  return datasetFlow('unexplained', source, target);
}

function movesData({ kind, target, reads, uses }: StatementLineage): boolean {
  if (!target || kind === 'alter' || kind === 'drop' || kind === 'session' || kind === 'other') return false;
  return kind === 'create' ? reads.length > 0 : kind !== 'delete' || uses.length > 0;
}

/**
 * Emptying a table does not count: its lineage would end, only to begin again with the next insert. Nor does
 * overwriting a path, which may be a part of the table, or overwriting a table with its own rows.
 */
function overwrites(
  { kind, target, replaces, conditional, reads }: StatementLineage,
  table: string,
): boolean {
  const isTable = (dataset = ''): boolean => nodeKey(dataset) === table;
  return replaces && !conditional && kind !== 'delete' && isTable(target?.dataset) && !reads.some(isTable);
}

/** A table may be written by its path, and is then recorded under its name. */
function writersOf({ target, isOnlyTarget }: Recorded, writers: StatementLineage[]): StatementLineage[] {
  const keys = writers.map((each) => nodeKey(each.target?.dataset ?? ''));
  const isByPath = isOnlyTarget && new Set(keys).size === 1 && isPath(keys[0]);
  return writers.filter((_, at) => isByPath || keys[at] === target);
}

/** A text may have been cut where it still parses. A path may be any table's. */
function missesSource({ target, sources }: Recorded, statements: StatementLineage[]): boolean {
  const reads = new Set(statements.flatMap((each) => each.reads.map(nodeKey)));
  return (
    ![...reads].some(isPath) &&
    sources.some((source) => source !== target && isCatalogName(source) && !reads.has(source))
  );
}

export function executedReading(
  { statements, failures }: SqlLineage,
  recorded: Recorded,
  named: Named,
): Reading {
  // With no source recorded, a CREATE IF NOT EXISTS may have found its table there, and done nothing.
  const hasSources = recorded.sources.some((source) => source !== recorded.target);
  const writers = statements.filter((each) => movesData(each) && (hasSources || !each.ifNotExists));
  const all = writersOf(recorded, writers);
  if (all.length === 0) {
    const problem = failures.length > 0 ? 'syntax' : writers.length > 0 ? 'other_target' : null;
    return { flows: [], replaces: false, problem };
  }
  const overwrite = all.findLastIndex((each) => overwrites(each, recorded.target));
  const lasting = all.slice(Math.max(overwrite, 0));
  const gaps = lasting.flatMap((each) => each.gaps);
  const doubt = failures.length > 0 ? 'syntax' : missesSource(recorded, statements) ? 'other_source' : null;
  const problem = gaps[0]?.kind ?? doubt;
  const derivations = lasting.map((each) => {
    const derivation = derivationOf(each, named);
    return doubt ? { ...derivation, gaps: [...derivation.gaps, DOUBTS[doubt]] } : derivation;
  });

  const target = named(recorded.target);
  const withColumns = new Set(recorded.withColumns.map((source) => nodeKey(named(source))));
  const inDoubt = new Set(problem ? derivations.flatMap(({ reads }) => reads.map(nodeKey)) : []);
  return {
    flows: [
      ...distinctFlows(inSequence(target, derivations).flatMap((each) => flowsOf(target, each))),
      ...[...inDoubt]
        .filter((source) => !withColumns.has(source))
        .map((source) => unexplained(source, target)),
    ],
    replaces: overwrite >= 0 && !doubt && gaps.every(({ kind }) => COLUMN_GAPS.includes(kind)),
    problem,
  };
}
