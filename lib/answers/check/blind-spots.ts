/** What a check could not tell. `Unchecked` may hide a break in this very SQL; a gap is a limit of the lineage. */
import type { Asking } from '@/lib/answers/asking';
import type { Finding, Unchecked } from '@/lib/answers/shapes/check';
import type { Gap } from '@/lib/answers/shapes/common';
import { foldCase, formatName, nodeKey } from '@/lib/model/names';
import { counted, listOfFew } from '@/lib/model/wording';
import type { Draft } from './draft';
import { LiveUses } from './live-uses';
import { isNameGap, type Statement } from './statement';

const EXAMPLES = 20;
const NAMED_COLUMNS = 5;

/** It goes by the reader's rights and the name alone, so it is the same for a hidden table and for none. */
export function mayBeHidden({ lineage: { viewer, head } }: Asking, name: string): boolean {
  return !viewer.sight.seesDataset(name, '', head.home_metastore ?? '');
}

/** The definitions that may or may not keep a column on which something depends. */
async function undecidedIn(question: Asking, drafts: Draft[]): Promise<Unchecked[]> {
  const open = drafts.flatMap(({ live, definedBy, isOpen, endedBy, undecided }) =>
    live && definedBy && isOpen && !endedBy && undecided.length > 0
      ? { live, definedBy, undecided, uses: new LiveUses(question, live) }
      : [],
  );
  await LiveUses.loadColumns(
    question,
    open.map(({ uses }) => uses),
  );
  return open.flatMap(({ live, definedBy, undecided, uses }) => {
    const used = undecided.filter((column) => uses.ofColumn(column).size > 0);
    if (used.length === 0) return [];
    const columns = listOfFew(used, NAMED_COLUMNS);
    const cause = definedBy.gaps[0]?.message ?? 'The statement does not list them all.';
    return { ...definedBy.where, message: `Whether ${live.name} keeps ${columns} cannot be told. ${cause}` };
  });
}

/** The columns that each statement names and none of its tables has. One that the change takes away is a finding. */
function unknownColumns(drafts: Draft[]): { statement: Statement; message: string }[] {
  const lost = new Map(drafts.map((draft) => [nodeKey(draft.name), draft.lost]));
  const isLost = ({ reads }: Statement, column: string): boolean =>
    reads.some((dataset) => lost.get(nodeKey(dataset))?.has(foldCase(column)));
  return drafts
    .flatMap(({ writers }) => writers)
    .flatMap((statement) =>
      statement.gaps
        .filter(
          ({ kind, name = [] }) => kind === 'unknown_column' && !name.some((part) => isLost(statement, part)),
        )
        .map(({ message }) => ({ statement, message })),
    );
}

export async function uncheckedTables(question: Asking, drafts: Draft[]): Promise<Unchecked[]> {
  const isEmpty = question.moment.spans.length === 0;
  const unknown = drafts.flatMap((draft) => {
    const { name, known, riskedBy } = draft;
    if (!riskedBy) return [];
    if (isEmpty) return { ...riskedBy.where, message: `There is no lineage to compare ${name} with.` };
    if (known || !mayBeHidden(question, name)) return [];
    return { ...riskedBy.where, message: `Nothing is known as ${name}, or you may not see it.` };
  });
  const misnamed = unknownColumns(drafts).flatMap(({ statement: { isModel, where }, message }) =>
    isModel
      ? { ...where, message: `${message} The model would fail, unless a stored schema is behind.` }
      : [],
  );
  return [...unknown, ...misnamed, ...(await undecidedIn(question, drafts))];
}

export function gapOf(kind: Gap['kind'], names: string[], wording: (count: number) => string): Gap[] {
  const examples = names.slice(0, EXAMPLES).map((target) => ({ source: null, target }));
  return names.length === 0 ? [] : [{ kind, message: wording(names.length), count: names.length, examples }];
}

/** The columns that are given a type, and of which neither a live one nor the live SQL is known. */
function uncomparedTypes({ name, before, columns, definedBy, endedBy, makeup }: Draft): string[] {
  if (!definedBy || endedBy) return [];
  return [...before]
    .filter(([key, { type }]) => type === undefined && columns.get(key)?.type !== undefined)
    .filter(([key]) => !makeup?.castsOf(key).length)
    .map(([, column]) => formatName(name, column.name));
}

export function tableGaps(question: Asking, drafts: Draft[], statements: Statement[]): Gap[] {
  const namesOf = (some: Draft[]): string[] => some.map(({ name }) => name);
  const risked = drafts.filter(({ riskedBy }) => riskedBy);
  const misnaming = new Set(unknownColumns(drafts).map(({ statement }) => statement));
  const placesOf = (test: (statement: Statement) => boolean): string[] =>
    statements.filter(test).map(({ where }) => `${where.file}:${where.line}`);
  return [
    ...gapOf(
      'unknown_table',
      namesOf(risked.filter((draft) => !draft.known && !mayBeHidden(question, draft.name))),
      (count) =>
        `Taken to be new, or to have no dependants: ${counted(count, 'table')} that lineage does not know.`,
    ),
    ...gapOf(
      'unknown_table',
      placesOf(({ kind, gaps }) => kind !== 'other' && gaps.some(isNameGap)),
      (count) => `A name is incomplete in ${counted(count, 'statement')}. Give --catalog, --schema or --var.`,
    ),
    ...gapOf(
      'partial_sql',
      placesOf((statement) => !statement.isModel && misnaming.has(statement)),
      (count) => `A column that no stored schema has is named in ${counted(count, 'statement')}.`,
    ),
    ...gapOf(
      'partial_sql',
      placesOf(({ kind, gaps }) => kind === 'other' && gaps.some((gap) => !isNameGap(gap))),
      (count) =>
        `Not read: a cell that is not SQL, or a procedure of another file, in ${counted(count, 'place')}.`,
    ),
    ...gapOf(
      'no_schema',
      namesOf(risked.filter(({ live, definedBy, isOpen }) => live && definedBy && isOpen)),
      (count) =>
        `The SQL does not list all the columns of ${counted(count, 'table')}, so the rest are taken from lineage.`,
    ),
    ...gapOf(
      'no_schema',
      namesOf(risked.filter(({ live, definedBy }) => live && !live.schema && definedBy)),
      (count) =>
        `No schema is stored for ${counted(count, 'table')}, so only the columns in lineage were compared.`,
    ),
    ...gapOf(
      'no_schema',
      risked.flatMap(uncomparedTypes),
      (count) =>
        `The present type of ${counted(count, 'column')} is unknown, so a cast may change it unseen.`,
    ),
  ];
}

export function findingGaps(findings: Finding[], uncounted: number): Gap[] {
  const namesOf = (test: (finding: Finding) => boolean): string[] =>
    findings.filter(test).map(({ name }) => name);
  const readers = `Not counted: the reads of ${counted(uncounted, 'reader')} that name no column of a changed table.`;
  return [
    ...gapOf(
      'hidden',
      namesOf(({ hidden }) => hidden > 0),
      (count) =>
        `Dependants that you may not see are counted, but not named, in ${counted(count, 'finding')}.`,
    ),
    ...gapOf(
      'struct_field',
      namesOf(({ field }) => field !== null),
      () => 'Lineage is kept by column, so the dependants of a field are those of its whole column.',
    ),
    ...(uncounted > 0 ? [{ kind: 'table_only' as const, message: readers, count: uncounted }] : []),
  ];
}
