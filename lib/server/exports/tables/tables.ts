import { edge, type Edge } from '@/lib/answers/shapes/edges';
import type { OutputOf, QuestionName } from '@/lib/answers/shapes/questions';
import { chunksOf } from '@/lib/model/chunks';
import type { Cells, Table, Tables } from '@/lib/server/exports/tabular';
import { CAUSE_TABLES } from './cause';
import { CHANGES_TABLES } from './changes';
import { DECLARED_TABLES } from './declared';
import { HEALTH_TABLES } from './health';
import { QUALITY_TABLES } from './quality';
import { STEWARD_TABLES } from './stewards';
import { STITCHING_TABLES } from './stitching';
import { UNUSED_TABLES } from './unused';

const ROWS_PER_PAGE = 10_000;

const paged = (rows: Cells[]): Iterable<Cells[]> => chunksOf(rows, ROWS_PER_PAGE);

/** The answers that can be had as rows. */
export const TABLES: Tables = {
  trace: ({ nodes }) => ({ columns: ['dataset', 'column', 'depth', 'gone'], pages: paged(nodes) }),
  ...QUALITY_TABLES,
  ...CHANGES_TABLES,
  ...CAUSE_TABLES,
  ...UNUSED_TABLES,
  ...STEWARD_TABLES,
  ...HEALTH_TABLES,
  ...DECLARED_TABLES,
  ...STITCHING_TABLES,
  search: ({ results }) => ({
    columns: ['name', 'kind', 'label', 'gone', 'matched', 'excerpt'],
    pages: paged(
      results.map(({ match, ...result }) => ({
        ...result,
        matched: match?.in ?? 'name',
        excerpt: match?.excerpt ?? null,
      })),
    ),
  }),
};

export function tableOf<Name extends QuestionName>(name: Name, answer: OutputOf<Name>): Table {
  const rowsOf = TABLES[name];
  if (!rowsOf) throw new Error(`${name} has no rows.`);
  return rowsOf(answer);
}

export function edgesTable(pages: AsyncIterable<Edge[]>): Table {
  return { columns: Object.keys(edge.shape), pages };
}
