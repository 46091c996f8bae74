import type { VisibleLineage } from '@/lib/access/gate';
import { asking, type Asking, stampOf } from '@/lib/answers/asking';
import { subjectOf } from '@/lib/answers/cause/wording';
import { derivationSpans } from '@/lib/answers/derivations';
import { hiddenGap, refsOf, rootOf } from '@/lib/answers/describe';
import { fringeOf } from '@/lib/answers/fringe';
import { columnsOf, locate, type Located } from '@/lib/answers/locate';
import type {
  DerivationAnswer,
  DerivationInput,
  DerivedField,
  ExpressionAnswer,
  ExpressionInput,
} from '@/lib/answers/shapes/derivation';
import { datasetsOf } from '@/lib/answers/shown-derivations';
import { Testimony } from '@/lib/answers/testimony';
import { chunksOf } from '@/lib/model/chunks';
import { Problem } from '@/lib/model/errors';
import { groupBy } from '@/lib/model/multimap';
import { formatName } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import { type Ancestor, pageOf, stagesOf } from './ancestry';
import { columnRefOf } from './column-refs';
import { gapsOf } from './gaps';
import { columnSpansInto, Transformations } from './transformations';

const SUGGESTIONS = 5;
const COLUMNS_PER_PAGE = 5000;

export interface DerivationStream {
  head: Omit<DerivationAnswer, 'columns'>;
  pages: AsyncIterable<DerivedField[]>;
}

async function locateColumn({ lineage }: Asking, name: string): Promise<Located & { column: number }> {
  const located = await locate(lineage, name);
  const { node, column } = located;
  if (column !== null) return { ...located, column };
  const { nodes, columns } = lineage;
  const some = (await columnsOf(lineage, node)).sort((a, b) => columns.compare(a, b)).slice(0, SUGGESTIONS);
  throw new Problem(
    'bad_input',
    `Name a column or a metric: ${nodes.name(node)} as a whole has no expression.`,
    some.map((id) => formatName(nodes.name(node), columns.spelling(id))),
  );
}

function summaryOf(subject: string, [sources, ...later]: Ancestor[][]): string {
  if (later.length === 0) return `No source field of ${subject} is recorded.`;
  const between = later.reduce((sum, members) => sum + members.length, -1);
  const route =
    between === 0
      ? 'directly'
      : `through ${counted(between, 'other column')} in ${counted(later.length, 'stage')}`;
  if (sources.length === 0) return `${subject} is made ${route}, and no source field of theirs is recorded.`;
  const datasets = counted(new Set(sources.map(({ dataset }) => dataset)).size, 'dataset');
  return `${subject} is made from ${counted(sources.length, 'source field')} in ${datasets}, ${route}.`;
}

/** The answer with its columns a page at a time, since all of a hub's are too many to hold. */
export async function streamDerivation(
  viewed: VisibleLineage,
  input: DerivationInput,
): Promise<DerivationStream> {
  const question = await asking(viewed, input.at);
  const { lineage, moment } = question;
  const { nodes } = lineage;
  const located = await locateColumn(question, input.node);
  const reach = await lineage.reach(located, 'up', moment);
  const fringe = fringeOf(nodes, reach);
  const stages = stagesOf(lineage, reach, located.column);
  const ancestors = stages.flat();
  const listed = await pageOf(lineage, stages, located.column, input);

  const onPage = listed.flatMap(({ column }) => datasetsOf(lineage, column));
  const derived = derivationSpans(question, new Set([...ancestors.map(({ dataset }) => dataset), ...onPage]));
  const heardOf = new Set([...onPage, ...derived.map((span) => moment.target(span.link_id))]);
  const testimony = await Testimony.of(question, [...derived, ...columnSpansInto(question, heardOf)]);
  const tableOnly = groupBy(fringe.tableOnly, (link) => moment.target(link));

  async function* pages(): AsyncIterable<DerivedField[]> {
    for (const page of chunksOf(listed, COLUMNS_PER_PAGE)) {
      const columns = page.map(({ column }) => column);
      const transformations = await Transformations.of(question, reach, columns, testimony, derived);
      yield page.map(({ column, dataset, stage, cycle }) => {
        const unknown = (tableOnly.get(dataset) ?? []).map((link) => moment.source(link));
        return Object.assign(columnRefOf(lineage, column), {
          stage,
          cycle,
          gone: moment.gone[dataset] === 1,
          transformations: transformations.into(column),
          unknown_from: unknown.length > 0 ? refsOf(nodes, unknown) : [],
        });
      });
    }
  }

  const root = rootOf(question, located);
  const gaps = await gapsOf(question, { reach, fringe, ancestors, derived, testimony });
  const head = {
    ...stampOf(question, [...located.gaps, ...gaps]),
    root,
    summary: summaryOf(subjectOf(nodes, located, root), stages),
    total: {
      columns: ancestors.length,
      sources: stages.length > 1 ? stages[0].length : 0,
      stages: stages.length - 1,
    },
  };
  return { head, pages: pages() };
}

/** Every source field of a column, and every transformation from those to it, in order. */
export async function derivation(lineage: VisibleLineage, input: DerivationInput): Promise<DerivationAnswer> {
  const { head, pages } = await streamDerivation(lineage, input);
  const all: DerivedField[][] = [];
  for await (const page of pages) all.push(page);
  return { ...head, columns: all.flat() };
}

/** The last step of a derivation, without the walk. */
export async function expression(viewed: VisibleLineage, input: ExpressionInput): Promise<ExpressionAnswer> {
  const question = await asking(viewed, input.at);
  const { lineage, moment } = question;
  const located = await locateColumn(question, input.node);
  const reach = await lineage.reach(located, 'up', moment, 1);
  const datasets = new Set(datasetsOf(lineage, located.column));
  const derived = derivationSpans(question, datasets);
  const testimony = await Testimony.of(question, [...derived, ...columnSpansInto(question, datasets)]);
  const transformations = await Transformations.of(question, reach, [located.column], testimony, derived);
  const hidden = hiddenGap(lineage.nodes, reach.distinctDatasets, fringeOf(lineage.nodes, reach).processes);
  return {
    ...stampOf(question, [...located.gaps, ...hidden]),
    root: rootOf(question, located),
    transformations: transformations.into(located.column),
  };
}
