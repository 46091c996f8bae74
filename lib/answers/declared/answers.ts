import type { VisibleLineage } from '@/lib/access/gate';
import { asking, type Asking, stampOf } from '@/lib/answers/asking';
import { refOf } from '@/lib/answers/describe';
import { locate } from '@/lib/answers/locate';
import type {
  Declaration,
  DeclarationInput,
  DeclarationRow,
  Declarations,
  DeclarationsInput,
} from '@/lib/answers/shapes/declared';
import { statedEdges } from '@/lib/answers/stated-edges';
import { groupBy } from '@/lib/model/multimap';
import { compareNames, foldCase } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { type Declared, declaredAmong, findDeclared, latestOf } from './declared';
import { withNotes } from './notes';

const REVISIONS_LISTED = 200;

/** The links by the two nodes that they join, in order of name. */
function pairsOf({ lineage, moment }: Asking, links: number[]): number[][] {
  const { rank } = lineage.nodes.inOrder();
  const groups = groupBy(
    links,
    (link) => rank[moment.source(link)] * rank.length + rank[moment.target(link)],
  );
  return [...groups].sort(([a], [b]) => a - b).map(([, own]) => own);
}

/** Its sources and targets; of one that is withdrawn in the app, the last that it had. */
function endsOf({ lineage: { nodes }, moment }: Asking, { links, history }: Declared): number[] {
  if (links.length > 0) return links.flatMap((link) => [moment.source(link), moment.target(link)]);
  const claim = history.findLast((revision) => revision.claim)?.claim;
  return claim ? [claim.source, claim.target].map((name) => nodes.find(name)[0]) : [];
}

function rowOf(question: Asking, declared: Declared): DeclarationRow {
  const { nodes } = question.lineage;
  const { node, links, file } = declared;
  const { claim, by, reason, at, revision } = latestOf(declared);
  const pairs = pairsOf(question, links).length;
  const [source, target] = (pairs > 1 ? [] : endsOf(question, declared).slice(0, 2)).map((id) =>
    refOf(nodes, id),
  );
  return {
    name: nodes.name(node),
    label: nodes.label(node),
    from: file ? 'file' : 'app',
    state: links.length > 0 ? 'standing' : 'withdrawn',
    source: source ?? null,
    target: target ?? null,
    pairs,
    authors: file?.authors ?? (claim ? [claim.author] : []),
    reason: claim?.reason ?? reason,
    changed_by: by,
    changed_at: formatTime(at),
    revision,
  };
}

function summaryOf(standing: Declared[]): string {
  if (standing.length === 0) return 'No declaration that you can see holds at this time.';
  const files = standing.filter(({ file }) => file).length;
  const hold = standing.length === 1 ? 'holds' : 'hold';
  return `${counted(standing.length, 'declaration')} ${hold}: ${counted(files, 'file')}, and ${standing.length - files} made in the app.`;
}

async function declarations(viewed: VisibleLineage, input: DeclarationsInput): Promise<Declarations> {
  const question = await asking(viewed, input.at);
  const { nodes } = question.lineage;
  const root = input.node === undefined ? undefined : (await locate(question.lineage, input.node)).node;
  const all = (await declaredAmong(question, nodes.visible())).filter(
    (declared) => root === undefined || endsOf(question, declared).includes(root),
  );
  const standing = all.filter(({ links }) => links.length > 0);

  const wanted = foldCase(input.filter ?? '');
  const matches = (declared: Declared): boolean => {
    const { label, authors, reason, changed_by } = rowOf(question, declared);
    const names = Array.from(new Set(endsOf(question, declared)), (id) => nodes.name(id));
    return [label, ...authors, reason, changed_by, ...names].some((text) =>
      foldCase(text ?? '').includes(wanted),
    );
  };
  const matched = (input.withdrawn ? all : standing)
    .filter((declared) => !wanted || matches(declared))
    .sort(
      (a, b) => latestOf(b).at - latestOf(a).at || compareNames(nodes.label(a.node), nodes.label(b.node)),
    );
  return {
    ...stampOf(question),
    summary: summaryOf(standing),
    matched: matched.length,
    declarations: matched
      .slice(input.offset, input.offset + input.limit)
      .map((each) => rowOf(question, each)),
  };
}

async function declaration(viewed: VisibleLineage, input: DeclarationInput): Promise<Declaration> {
  const question = await asking(viewed, input.at);
  const declared = await findDeclared(question, input.node);
  const page = pairsOf(question, declared.links).slice(input.offset, input.offset + input.limit);
  const edges = await withNotes(question, declared, await statedEdges(question.lineage, page.flat()));
  const order = ['source_dataset', 'target_dataset', 'source_column', 'target_column'] as const;
  return {
    ...stampOf(question),
    declaration: rowOf(question, declared),
    edges: edges.sort((a, b) =>
      order.reduce((sign, key) => sign || compareNames(a[key] ?? '', b[key] ?? ''), 0),
    ),
    history: declared.history
      .slice(-REVISIONS_LISTED)
      .reverse()
      .map((revision) => ({ ...revision, at: formatTime(revision.at) })),
  };
}

export const DECLARED_ANSWERS = { declarations, declaration };
