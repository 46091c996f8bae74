/** Turns what someone typed into a rule, merge or dismissal. Names pass the gate, so they reach only what is seen. */
import type { VisibleLineage } from '@/lib/access/gate';
import type { Asking } from '@/lib/answers/asking';
import { locate } from '@/lib/answers/locate';
import type { DismissInput, MergeInput, ProposedRule, Rename } from '@/lib/answers/shapes/stitching';
import { messageOf, Problem } from '@/lib/model/errors';
import { foldCase, formatName, isCatalogName, nodeKey } from '@/lib/model/names';
import { distinctRenames, readRename, readRule, type Choice, type ColumnRename } from '@/lib/model/stitch';
import { shortNamesOf } from '@/lib/model/systems';
import { requireNoSecret } from '@/lib/sources/sql/secrets';
import { spellingsOf } from './columns';
import { stitchLog } from './log';

function asInput<Read>(read: () => Read): Read {
  try {
    return read();
  } catch (error) {
    throw new Problem('bad_input', messageOf(error));
  }
}

const readRenames = (renames: Rename[]): ColumnRename[] =>
  asInput(() => distinctRenames(renames.map(({ from, to }) => readRename(from, to))));

export function chosenRule({ prefix, target, renames }: ProposedRule): Choice {
  asInput(() => [prefix, target].forEach(requireNoSecret));
  return { ...asInput(() => readRule(prefix, target)), renames: readRenames(renames), stands: true };
}

async function datasetNamed(lineage: VisibleLineage, text: string): Promise<number> {
  const { node, column } = await locate(lineage, text);
  if (column === null && lineage.nodes.role(node) === 'dataset') return node;
  throw new Problem('bad_input', `${text} is not a dataset.`);
}

async function pairOf(
  lineage: VisibleLineage,
  names: { name: string; dataset?: string },
): Promise<{ outside: number; other?: number } & Pick<Choice, 'name' | 'sameAs' | 'metastore'>> {
  const { nodes } = lineage;
  const outside = await datasetNamed(lineage, names.name);
  const other = names.dataset === undefined ? undefined : await datasetNamed(lineage, names.dataset);
  if (outside === other)
    throw new Problem('bad_input', `${names.name} and ${names.dataset} are one dataset already.`);
  // Those to whom Unity Catalog shows it would lose it.
  if (isCatalogName(nodes.key(outside)))
    throw new Problem(
      'bad_input',
      `${nodes.name(outside)} is a table of Unity Catalog. The first name must be of an outside dataset that is not joined to one.`,
    );
  const name = nodes.spelling(outside);
  if (other === undefined) return { outside, name, sameAs: '', metastore: '' };
  return {
    outside,
    other,
    name,
    sameAs: nodes.spelling(other),
    metastore: nodes.metastoreAbroad(other) ?? '',
  };
}

export async function chosenMerge({ lineage }: Asking, input: MergeInput): Promise<Choice> {
  const { nodes, columns } = lineage;
  const { outside, other = outside, ...pair } = await pairOf(lineage, input);
  await columns.load([outside, other].flatMap((id) => nodes.members(id)));
  const [own, theirs] = [outside, other].map((dataset) => {
    const known = new Map(spellingsOf(lineage, nodes.members(dataset)).map((name) => [foldCase(name), name]));
    return (column: string): string => {
      const spelling = known.get(foldCase(column));
      if (spelling !== undefined) return spelling;
      throw new Problem('unknown_name', `Nothing is known as "${formatName(nodes.name(dataset), column)}".`);
    };
  });
  const renames = readRenames(input.renames).map(({ table, from, to }) => ({
    table: '',
    from: own([table, from].filter(Boolean).join('.')),
    to: theirs(to),
  }));
  return { kind: 'merge', ...pair, renames, stands: true };
}

export async function chosenDismissal({ lineage }: Asking, input: DismissInput): Promise<Choice> {
  const { name, sameAs, metastore } = await pairOf(lineage, input);
  return { kind: 'dismissal', name, sameAs, metastore, renames: [], stands: !input.undo };
}

/** What takes back the standing rule or merge of a name. */
export async function chosenUndoing(question: Asking, kind: 'rule' | 'merge', text: string): Promise<Choice> {
  const standing = (await stitchLog(question)).filter((entry) => entry.kind === kind && entry.isStanding);
  const exact = standing.filter(({ name }) => nodeKey(name) === nodeKey(text));
  const found =
    exact.length > 0
      ? exact
      : standing.filter(({ name }) => shortNamesOf(nodeKey(name)).includes(nodeKey(text)));
  if (found.length === 0) throw new Problem('unknown_name', `No ${kind} of "${text}" stands.`);
  if (found.length > 1) {
    const choices = found.map(({ name }) => name).sort();
    throw new Problem('ambiguous_name', `"${text}" names ${found.length} ${kind}s. Choose one.`, choices);
  }
  const [{ name, sameAs, metastore }] = found;
  return { kind, name, sameAs, metastore, renames: [], stands: false };
}
