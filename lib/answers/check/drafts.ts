/** Plays the statements of a change over the live tables. */
import { foldCase, nodeKey } from '@/lib/model/names';
import { Draft, type DraftColumn } from './draft';
import { fatesIn, fatesInFlows, type DraftOf } from './fates';
import type { LiveTable } from './live-tables';
import type { Makeup } from './makeup';
import type { ProposedChange } from './read-change';
import { isDefinition, isReplacingColumns, newNameOf, type Statement } from './statement';

function columnsOf(statement: Statement): DraftColumn[] {
  return statement.columns.map(({ name, type, sources }) => ({ name, type, sources, typedBy: statement }));
}

/** A list of columns and `TRUNCATE` say nothing of what fills a table. */
function hasQuery({ kind, reads, columns }: Statement): boolean {
  if (kind === 'delete') return reads.length > 0;
  return reads.length > 0 || (columns.length > 0 && columns.every(({ steps }) => steps.length > 0));
}

function write(draft: Draft, statement: Statement, replaces: boolean): void {
  if (replaces && !statement.conditional) [draft.writers, draft.isReplaced] = [[], true];
  if (hasQuery(statement)) draft.writers.push(statement);
}

function define(draft: Draft, statement: Statement, draftOf: DraftOf): void {
  if (statement.ifNotExists && draft.exists) return;
  const fateOf = statement.allColumns ? undefined : fatesIn(statement, draft, draftOf);
  draft.define(statement, columnsOf(statement), fateOf);
  write(draft, statement, true);
}

function rename(draft: Draft, statement: Statement, renamed: Draft): void {
  if (renamed === draft) return;
  const columns = [...draft.columns.values()].map((each) => ({
    ...each,
    was: undefined,
    typedBy: each.typedBy ?? statement,
  }));
  const { lost } = draft;
  renamed.define(
    statement,
    columns,
    draft.isOpen ? (key) => (lost.has(key) ? 'lost' : undefined) : undefined,
  );
  if (!statement.conditional) [renamed.writers, renamed.isReplaced] = [draft.writers, draft.isReplaced];
  [draft.writers, draft.isReplaced] = [[], false];
  draft.end(statement, renamed.name);
}

function alter(draft: Draft, statement: Statement): void {
  const { changes } = statement;
  if (isReplacingColumns(statement)) {
    const added = changes.filter((each) => each.change === 'add_column');
    return draft.define(
      statement,
      added.map(({ column, type }) => ({ name: column, type, typedBy: statement })),
    );
  }
  for (const change of changes) if ('column' in change) draft.alter(statement, change);
}

/** A pipeline's table that is defined without columns gets them from its flows. */
const takesFlows = ({ isOpen, definedBy }: Draft): boolean =>
  isOpen && definedBy?.target?.kind === 'streaming_table';

function fill(draft: Draft, statement: Statement): void {
  write(draft, statement, statement.replaces);
  if (!takesFlows(draft)) return;
  for (const { name } of statement.columns) {
    const key = foldCase(name);
    if (!draft.columns.has(key) && !draft.lost.has(key)) draft.columns.set(key, { name });
  }
}

export function draftsOf(
  { statements, tables }: ProposedChange,
  makeups: Map<LiveTable | undefined, Makeup>,
): Draft[] {
  const drafts = new Map<string, Draft>();
  function draftOf(name: string): Draft {
    const known = tables.named(name);
    const draft = drafts.get(nodeKey(name)) ?? new Draft(name, known, makeups.get(known));
    drafts.set(nodeKey(name), draft);
    return draft;
  }
  for (const statement of statements) {
    if (statement.table === undefined) continue;
    const draft = draftOf(statement.table);
    const newName = newNameOf(statement);
    if (isDefinition(statement)) define(draft, statement, draftOf);
    else if (statement.kind === 'drop') draft.end(statement);
    else if (draft.endedBy && !draft.endedBy.by.conditional) continue;
    else if (newName !== undefined) rename(draft, statement, draftOf(newName));
    else if (statement.kind === 'alter') alter(draft, statement);
    else fill(draft, statement);
  }
  for (const draft of [...drafts.values()].filter(takesFlows)) {
    const by = draft.writers[0] ?? draft.definedBy;
    draft.settle(by, fatesInFlows(draft, draftOf));
  }
  return [...drafts.values()];
}
