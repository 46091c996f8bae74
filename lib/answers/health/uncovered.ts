import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf, type Asking } from '@/lib/answers/asking';
import { refOf } from '@/lib/answers/describe';
import type { Gap } from '@/lib/answers/shapes/common';
import type { CoverageAnswer, CoverageInput } from '@/lib/answers/shapes/health';
import { foldCase } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { formatAmount } from '@/lib/model/units';
import { counted } from '@/lib/model/wording';
import { currentSurvey, isJudged, sumOf, type Sums, type Survey, type TableCoverage } from './coverage';
import { unfedColumns } from './unfed-columns';

const EXAMPLES = 20;

export interface VisibleCoverage {
  at: number;
  /** In order of name. */
  tables: (TableCoverage & { id: number })[];
  all: Sums;
  critical: Sums;
  gaps: Gap[];
}

/** The part of a survey that the viewer may see. */
export function visibleCoverage(question: Asking, survey: Survey): VisibleCoverage {
  const { nodes } = question.lineage;
  const judged = nodes.visible().filter((id) => isJudged(question, id));
  const tables = judged.flatMap((id) => {
    const table = survey.tables.get(id);
    return table ? { ...table, id } : [];
  });
  const unknown = judged.filter((id) => !survey.tables.has(id));
  const noSchema: Gap = {
    kind: 'no_schema',
    message: `Not counted in coverage, for lack of a schema: ${counted(unknown.length, 'table')}.`,
    count: unknown.length,
    examples: unknown.slice(0, EXAMPLES).map((id) => ({ source: null, target: nodes.name(id) })),
  };
  return {
    at: survey.at,
    tables,
    all: sumOf(tables),
    critical: sumOf(tables.filter(({ critical }) => critical)),
    gaps: unknown.length > 0 ? [noSchema] : [],
  };
}

function summaryOf({ all, critical }: VisibleCoverage): string {
  if (all.tables === 0) return 'Coverage is unknown: no table that you may see has a schema on record.';
  const share = ({ covered, columns }: Sums): string => formatAmount(covered / columns, 'share');
  const ofCritical = critical.columns > 0 ? `, and ${share(critical)} of those in critical datasets` : '';
  const covered =
    all.columns > 0
      ? `${share(all)} of ${counted(all.columns, 'column')} have a known source${ofCritical}.`
      : 'No table is known to be derived from another.';
  return `${covered} ${counted(all.orphans, 'column')} ${all.orphans === 1 ? 'has' : 'have'} no lineage at all.`;
}

/** The tables with columns that lack a source, or any lineage. */
export async function coverage(lineage: VisibleLineage, input: CoverageInput): Promise<CoverageAnswer> {
  const question = await asking(lineage, undefined);
  const { nodes } = lineage;
  const seen = visibleCoverage(question, await currentSurvey(question));
  const lacking = (table: TableCoverage): number =>
    input.list === 'orphans' ? table.orphans : table.columns - table.covered;
  const wanted = foldCase(input.filter ?? '');
  const matched = seen.tables
    .filter((table) => lacking(table) > 0 && (table.critical || !input.critical))
    .filter(({ id }) => foldCase(nodes.name(id)).includes(wanted))
    .sort((a, b) => Number(b.critical) - Number(a.critical) || lacking(b) - lacking(a));
  const page = matched.slice(input.offset, input.offset + input.limit);
  const unfed = await unfedColumns(
    question,
    page.map(({ id }) => id),
  );
  return {
    ...stampOf(question, seen.gaps),
    summary: summaryOf(seen),
    counted_at: formatTime(seen.at),
    total: seen.all,
    critical: seen.critical,
    matched: matched.length,
    tables: page.map(({ id, critical, listed }) => ({
      ...refOf(nodes, id),
      critical,
      listed,
      columns: (unfed.get(id) ?? [])
        .filter(({ is_orphan }) => is_orphan || input.list === 'uncovered')
        .map(({ spelling, is_orphan }) => ({ column: spelling, orphan: is_orphan })),
    })),
  };
}
