/** What the checked SQL itself says of a change's dependants. */
import { addTo } from '@/lib/model/multimap';
import { foldCase } from '@/lib/model/names';
import { takesName, type Draft, type Edit } from './draft';
import type { Use } from './live-uses';
import type { ProposedChange } from './read-change';
import { isNameGap, type Statement } from './statement';

/** What one statement needs of one live table. */
interface Need {
  draft: Draft;
  statement: Statement;
  /** Case-folded, as are the next. */
  columns: Set<string>;
  /** Names that could not be placed for certain, as those of a column that has just been dropped cannot. */
  unplaced: Set<string>;
  /** Defined where `*` passes on the table's unknown columns. */
  starExcept?: string[];
}

function isNeeded({ columns, unplaced, starExcept }: Need, edit: Edit): boolean {
  const { column } = edit;
  if (column === undefined) return true;
  const key = foldCase(column);
  return columns.has(key) || unplaced.has(key) || (!takesName(edit) && starExcept?.includes(key) === false);
}

/** All that it reads is known, so what it does not name, it does without. */
const isPlain = ({ gaps }: Statement): boolean =>
  !gaps.some((gap) => isNameGap(gap) || gap.kind === 'unsupported');

const isDropped = ({ endedBy }: Draft): boolean =>
  !!endedBy && endedBy.to === undefined && !endedBy.by.conditional;

const isRewritten = ({ isReplaced, writers }: Draft): boolean => isReplaced && writers.length > 0;

/** Whether a statement will run once the edit is made. A migration may well copy a column before dropping it. */
function outlives({ draft, statement }: Need, { by, change }: Edit): boolean {
  if (draft.live && isRewritten(draft)) return true;
  // What is new was written for the new type.
  if (change === 'retype') return false;
  const isStanding = statement.isModel || (statement.target?.kind ?? 'table') !== 'table';
  return isStanding || (statement.where.file === by.where.file && statement.index > by.index);
}

export class Rewrites {
  private readonly needs = new Map<number, Need[]>();
  private readonly drafts = new Map<number, Draft>();

  constructor(
    private readonly change: ProposedChange,
    drafts: Draft[],
  ) {
    for (const draft of drafts) {
      if (draft.known) this.drafts.set(draft.known.node, draft);
      if (!isDropped(draft)) for (const statement of draft.writers) this.noteNeeds(draft, statement);
    }
  }

  private noteNeeds(draft: Draft, statement: Statement): void {
    const { tables, hasSchema } = this.change;
    const unplaced = new Set(statement.gaps.flatMap(({ name = [] }) => name.map(foldCase)));
    const needs = new Map<number | undefined, Need>();
    for (const dataset of statement.reads)
      needs.set(tables.named(dataset)?.node, { draft, statement, columns: new Set(), unplaced });
    const flowing = statement.columns.flatMap(({ sources, uses }) => [...sources, ...uses]);
    for (const { dataset, column } of [...statement.named, ...statement.uses, ...flowing]) {
      const table = tables.named(dataset);
      needs.get(table?.node)?.columns.add(foldCase(column));
      // The parser gives a name that no known schema has to the one table of unknown schema.
      if (!hasSchema(dataset) && !table?.idsOf(column).length) unplaced.add(foldCase(column));
    }
    for (const { dataset, except } of statement.passesOn) {
      const need = needs.get(tables.named(dataset)?.node);
      if (need) need.starExcept = except.map(foldCase);
    }
    for (const [node, need] of needs)
      if (node !== undefined && node !== draft.known?.node) addTo(this.needs, node, need);
  }

  /** Each table whose SQL still uses what an edit changes, with the first statement that does. */
  stillUsing(node: number, edit: Edit, liveUses: Map<number, Use>): Map<Draft, Statement> {
    const users = new Map<Draft, Statement>();
    for (const need of this.needs.get(node) ?? []) {
      const { draft, statement } = need;
      const counts = liveUses.has(draft.known?.node ?? -1) || outlives(need, edit);
      if (counts && !users.has(draft) && isNeeded(need, edit)) users.set(draft, statement);
    }
    return users;
  }

  /** Whether the SQL drops a dependant, or says all that it now reads. */
  settles(dependant: number, { throughView }: Use): boolean {
    const draft = this.drafts.get(dependant);
    if (!draft) return false;
    return isDropped(draft) || (isRewritten(draft) && !throughView && draft.writers.every(isPlain));
  }
}
