import type { Asking } from '@/lib/answers/asking';
import { columnsOf } from '@/lib/answers/locate';
import { MAX_DECIDED, type DecideInput } from '@/lib/answers/shapes/stewards';
import { MAX_CLASSES } from '@/lib/graph/personal/audit';
import type { Marked } from '@/lib/graph/personal/audits';
import type { Seed } from '@/lib/graph/personal/marks';
import { Problem } from '@/lib/model/errors';
import { nounOf } from '@/lib/model/kinds';
import { compareNames, formatName } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import { scopeNamed, type NamedColumn, type Scope } from './review-scope';
import { suggestedClass } from './suggestive-names';

export interface Decidable {
  node: number;
  column: NamedColumn;
  /** In full. */
  name: string;
  classes: string[];
}

const refusal = (cause: string): Problem => new Problem('bad_input', `${cause} Nothing was recorded.`);

/** A dataset that the steward sees, or a column of one. */
export async function datasetScope(question: Asking, text: string): Promise<Scope> {
  const { nodes } = question.lineage;
  const scope = await scopeNamed(question, text);
  if (nodes.role(scope.node) === 'dataset') return scope;
  throw refusal(
    `${scope.name} is not a dataset or a column of one: its kind is ${nounOf(nodes.kind(scope.node))}.`,
  );
}

function classesFor({ verdict, classes }: DecideInput, column: string, name: string): string[] {
  if (verdict !== 'personal' || classes.length > 0) return [...new Set(classes)].sort();
  const suggested = suggestedClass(column);
  if (suggested) return [suggested];
  throw refusal(`The name of ${name} suggests no class, so give its classes, such as email_address.`);
}

async function liveColumnsOf(
  { lineage }: Asking,
  { holders, marks }: Marked,
  node: number,
): Promise<NamedColumn[]> {
  const withLineage = (await columnsOf(lineage, node))
    .filter((id) => !marks.dropped.has(holders.canonical(id)))
    .map((id) => ({ id, name: lineage.columns.spelling(id) }));
  const without = holders.columnsIn(node).flatMap((holder) => {
    const loose = marks.dropped.has(holder) ? undefined : holders.looseColumn(holder);
    return loose && lineage.nodes.showsColumnsOf(loose.node) ? { id: undefined, name: loose.column } : [];
  });
  return [...withLineage, ...without];
}

/** Past the limit nobody would get an audit. */
function requireRoom({ marks }: Marked, chosen: Decidable[]): void {
  const known = new Set(marks.seeds.map(({ className }) => className));
  const added = new Set(chosen.flatMap(({ classes }) => classes).filter((name) => !known.has(name)));
  if (added.size > 0 && known.size + added.size > MAX_CLASSES)
    throw refusal(`There may be at most ${MAX_CLASSES} classes of personal data. Use one that exists.`);
}

/**
 * The columns that a decision is about. A column that it cannot apply to refuses it all if it was named, and is
 * left out if its table was.
 */
export async function decidable(
  question: Asking,
  input: DecideInput,
): Promise<{ chosen: Decidable[]; tagged: string[] }> {
  const { columns: texts, verdict } = input;
  const { lineage, moment, at } = question;
  const { nodes } = lineage;
  const marked = await lineage.marks(moment, at);
  const { holders, marks } = marked;
  const outranks = ({ mark, until }: Seed): boolean =>
    mark === 'tag' && until === Infinity && verdict !== 'personal' && verdict !== 'withdraw';
  const outranked = new Set(marks.seeds.filter(outranks).map(({ holder }) => holder));

  const chosen = new Map<number, Decidable>();
  const tagged = new Set<string>();
  for (const text of new Set(texts)) {
    const { node, column: named, isField, name: whole } = await datasetScope(question, text);
    if (isField) throw refusal(`A decision is about a whole column, so name ${whole} and not a field of it.`);
    const columns = named ? [named] : await liveColumnsOf(question, marked, node);
    if (columns.length === 0)
      throw refusal(`No column of ${whole} is known. Import or sync its schema first.`);
    for (const column of columns) {
      const name = formatName(nodes.name(node), column.name);
      const holder =
        column.id === undefined ? holders.number(node, column.name) : holders.canonical(column.id);
      // A tagged hash may be protected, but not in passing with the rest of its table.
      if (outranked.has(holder) && !(named && verdict === 'protected')) {
        if (named)
          throw refusal(
            `${name} is tagged as personal data, and no decision sets a tag aside. Remove the tag in Unity Catalog first.`,
          );
        tagged.add(name);
      } else if (verdict !== 'withdraw' || marks.decisions.has(holder))
        chosen.set(holder, { node, column, name, classes: classesFor(input, column.name, name) });
      else if (named) throw refusal(`${name} has no decision to withdraw.`);
    }
    if (chosen.size > MAX_DECIDED)
      throw refusal(`One decision may cover at most ${counted(MAX_DECIDED, 'column')}, and these are more.`);
  }
  if (chosen.size === 0 && verdict === 'withdraw')
    throw refusal('No column there has a decision to withdraw.');
  if (chosen.size === 0)
    throw refusal(
      'Every column there is tagged as personal data, and a decision on a table leaves those out.',
    );
  requireRoom(marked, [...chosen.values()]);
  return {
    chosen: [...chosen.values()].sort((a, b) => compareNames(a.name, b.name)),
    tagged: [...tagged].sort(),
  };
}
