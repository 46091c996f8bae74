/** What becomes of the columns that a statement does not list, because some of what it reads has no schema. */
import { foldCase, isCatalogName, nodeKey } from '@/lib/model/names';
import type { Draft, Fate } from './draft';
import type { Statement } from './statement';

export type DraftOf = (name: string) => Draft;

/** A `*` over what already fills the table is taken to give what it gave before. */
export function fatesIn({ passesOn, gaps }: Statement, { makeup }: Draft, draftOf: DraftOf): Fate {
  const stars = passesOn.map(({ dataset, except }) => ({
    excepted: new Set(except.map(foldCase)),
    source: draftOf(dataset),
    isPath: !isCatalogName(nodeKey(dataset)),
  }));
  const unknowns = gaps.filter(({ kind }) => kind === 'unknown_schema').map(({ message }) => message);
  const isAsStated =
    unknowns.length > 0 &&
    makeup?.stated.some((stated) => unknowns.every((message) => stated.gaps.includes(message)));
  const isAsFed =
    stars.length >= Math.max(1, unknowns.length) &&
    stars.every(({ source, isPath }) => isPath || makeup?.feeders.has(source.known?.node ?? -1));
  return (key) => {
    if (stars.some(({ excepted, source }) => !excepted.has(key) && source.columns.has(key))) return 'kept';
    if (stars.some(({ excepted, source }) => excepted.has(key) || source.lost.has(key))) return 'lost';
    if (!makeup) return undefined;
    if (isAsStated) return makeup.castsOf(key).length > 0 ? 'lost' : 'kept';
    if (!isAsFed) return undefined;
    if (makeup.sourceTablesOf(key).length === 0) return 'kept';
    return stars.some(({ isPath }) => isPath) ? undefined : 'lost';
  };
}

/** Of a table that only its flows give columns. What they never filled may come from a flow in another file. */
export function fatesInFlows(draft: Draft, draftOf: DraftOf): Fate {
  const { writers, makeup } = draft;
  const open = writers.filter(({ allColumns }) => !allColumns).map((flow) => fatesIn(flow, draft, draftOf));
  const read = new Set(writers.flatMap(({ reads }) => reads.map((name) => draftOf(name).known?.node)));
  return (key) => {
    const fates = open.map((fateOf) => fateOf(key));
    if (fates.includes('kept')) return 'kept';
    if (fates.includes(undefined)) return undefined;
    const tables = makeup?.sourceTablesOf(key) ?? [];
    const isTheirs = tables.length > 0 ? tables.every((node) => read.has(node)) : open.length > 0;
    return isTheirs ? 'lost' : 'kept';
  };
}
