import type { Asking } from '@/lib/answers/asking';
import { refOf } from '@/lib/answers/describe';
import { ownersOf } from '@/lib/answers/owners';
import type { CheckedChange, Dependant, Finding } from '@/lib/answers/shapes/check';
import { compareNames, formatName, placeOf, quotePart } from '@/lib/model/names';
import { takesName, type Draft, type Edit } from './draft';
import type { LiveTable } from './live-tables';
import { LiveUses, type Use } from './live-uses';
import type { TableEdits } from './renames';
import type { Rewrites } from './rewrites';
import type { Statement } from './statement';

const LISTED_DEPENDANTS = 50;
const LISTED_COLUMNS = 10;

/** An edit with those that it would break. */
interface Judged {
  change: CheckedChange;
  broken: [node: number, use: Use][];
  stillUsing: Map<Draft, Statement>;
  /** Of `stillUsing`, those that lineage does not know to depend on it. */
  added: [Draft, Statement][];
}

export interface Judgement {
  findings: Finding[];
  harmless: CheckedChange[];
  /** Processes whose reads name no column, and so were not counted. */
  uncounted: number;
}

function changeOf({ name: dataset }: LiveTable, edit: Edit, mended: number): CheckedChange {
  const { change, column = null, field = null, from = null, to = null, by } = edit;
  const name = [formatName(dataset, column), ...(field?.split('.').map(quotePart) ?? [])].join('.');
  return { name, dataset, column, field, change, from, to, ...by.where, conditional: by.conditional, mended };
}

function judge(live: LiveTable, edit: Edit, liveUses: LiveUses, rewrites: Rewrites): Judged {
  const uses =
    edit.column === undefined ? liveUses.ofTable() : liveUses.ofColumn(edit.column, takesName(edit));
  const stillUsing = rewrites.stillUsing(live.node, edit, uses);
  const using = new Set([...stillUsing.keys()].map(({ known }) => known?.node));
  const broken = [...uses].filter(([node, use]) => using.has(node) || !rewrites.settles(node, use));
  const added = [...stillUsing].filter(([{ known }]) => !uses.has(known?.node ?? -1));
  return { change: changeOf(live, edit, uses.size - broken.length), broken, stillUsing, added };
}

function addedDependant([{ name, known }, { target, where }]: [Draft, Statement]): Dependant {
  const ref = { name: known?.name ?? name, label: placeOf(name).label, kind: target?.kind ?? 'table' };
  return { ...ref, via: 'statement', possible: false, columns: [], owner: null, still_used: where };
}

async function findingsOf(question: Asking, all: Judged[]): Promise<Finding[]> {
  if (all.length === 0) return [];
  const { nodes, columns } = question.lineage;
  const { rank } = nodes.inOrder();
  const shown = all.map(({ broken }) => broken.filter(([node]) => nodes.isShown(node)));
  const listed = shown.map((uses) =>
    uses
      .toSorted(
        ([a, first], [b, second]) => Number(first.possible) - Number(second.possible) || rank[a] - rank[b],
      )
      .slice(0, LISTED_DEPENDANTS),
  );
  const [ownerOf] = await Promise.all([
    ownersOf(question),
    columns.load(listed.flat().flatMap(([node]) => nodes.members(node))),
  ]);
  const namesOf = (ids: number[]): string[] =>
    [...new Set(ids.filter((id) => columns.isShown(id)).map((id) => columns.spelling(id)))]
      .sort(compareNames)
      .slice(0, LISTED_COLUMNS);
  return all.map(({ change, broken, stillUsing, added }, index) => {
    const places = new Map([...stillUsing].map(([{ known }, { where }]) => [known?.node, where]));
    const live = listed[index].map(([node, use]): Dependant => ({
      ...refOf(nodes, node),
      via: use.via,
      possible: use.possible && !places.has(node),
      columns: namesOf(use.columns),
      owner: ownerOf(node),
      still_used: places.get(node) ?? null,
    }));
    return {
      kind: 'breaking_change',
      ...change,
      total: broken.length + added.length,
      hidden: broken.length - shown[index].length,
      dependants: [...added.map(addedDependant), ...live].slice(0, LISTED_DEPENDANTS),
      acknowledged: null,
    };
  });
}

/** Sorts the edits into those that leave a dependant broken, and the rest. */
export async function judgeEdits(
  question: Asking,
  tables: TableEdits[],
  rewrites: Rewrites,
): Promise<Judgement> {
  const uses = tables.map(({ live }) => new LiveUses(question, live));
  const hasColumnEdits = (_: LiveUses, index: number): boolean => tables[index].edits[0].column !== undefined;
  await LiveUses.loadColumns(question, uses.filter(hasColumnEdits));
  const judged = tables
    .flatMap(({ live, edits }, index) => edits.map((edit) => judge(live, edit, uses[index], rewrites)))
    .sort((a, b) => compareNames(a.change.name, b.change.name));
  const breaks = ({ broken, added }: Judged): boolean => broken.length + added.length > 0;
  return {
    findings: await findingsOf(question, judged.filter(breaks)),
    harmless: judged.filter((each) => !breaks(each)).map(({ change }) => change),
    uncounted: new Set(uses.flatMap(({ uncounted }) => [...uncounted])).size,
  };
}
