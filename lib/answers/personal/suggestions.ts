import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf } from '@/lib/answers/asking';
import { columnRefOf } from '@/lib/answers/derivation/column-refs';
import type { Suggestions, SuggestionsInput } from '@/lib/answers/shapes/stewards';
import { counted } from '@/lib/model/wording';
import { findingsOf } from './findings';
import { unlistedGaps } from './gaps';
import { pageOf } from './review-page';
import { matcherOf, scopeOf } from './review-scope';
import { suggestedClass } from './suggestive-names';

function summaryOf(count: number): string {
  if (count === 0)
    return 'No unreviewed column has a name that suggests personal data. A name is only a hint.';
  return `${counted(count, 'unmarked column')} ${count === 1 ? 'has a name that suggests' : 'have names that suggest'} personal data.`;
}

/** Columns whose names suggest personal data, that are no findings and that nobody has decided on. */
export async function suggestions(viewed: VisibleLineage, input: SuggestionsInput): Promise<Suggestions> {
  const question = await asking(viewed, input.at);
  const { lineage, moment, at } = question;
  const { nodes, columns, twins } = lineage;
  const scope = await scopeOf(question, input.node);
  const [findings, { standing }] = await Promise.all([
    findingsOf(question),
    lineage.review(moment, at),
    columns.loadAll(),
  ]);
  const decided = new Set(standing.flatMap(({ id }) => (id === undefined ? [] : twins.canonical(id))));
  const matches = matcherOf(lineage, input.filter);

  const live = nodes
    .visible()
    .filter(
      (node) => nodes.role(node) === 'dataset' && !moment.gone[node] && (!scope || node === scope.node),
    );
  const byDataset = new Map(live.map((node) => [node, new Set<number>()]));
  columns.forEachMatch(
    (_, spelling) => suggestedClass(spelling),
    (column, suggested) => {
      const node = nodes.canonical[columns.datasetOf[column]];
      const offered = byDataset.get(node);
      if (!offered || twins.canonical(column) !== column || decided.has(column)) return;
      if ((input.class ?? suggested) !== suggested || (scope?.column && scope.column.id !== column)) return;
      const holder = findings.holderOf(node, column);
      if (holder !== undefined && (findings.status(holder) || findings.isDropped(holder))) return;
      if (matches(node, columns.spelling(column))) offered.add(column);
    },
  );

  const { matched, page } = pageOf(byDataset, input, (a, b) => columns.compare(a, b));
  return {
    ...stampOf(question, unlistedGaps(question)),
    summary: summaryOf(matched),
    node: scope?.name ?? null,
    matched,
    suggestions: page.map(([, column]) =>
      Object.assign(columnRefOf(lineage, column), { class: suggestedClass(columns.spelling(column)) ?? '' }),
    ),
  };
}
