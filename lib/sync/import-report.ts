import { Problem } from '@/lib/model/errors';
import { type ImportReport, placeOf } from '@/lib/model/import-report';
import type { ReadDashboard } from './import-dashboards';
import type { ReadFile } from './import-file';
import type { ReadSources } from './import-sources';
import type { ReadSql } from './import-sql';

const SHOWN_REASONS = 5;

export type { ImportReport };

type FileReport = Pick<ImportReport, 'files' | 'skipped' | 'failures' | 'gaps' | 'unread' | 'dashboards'>;

export function reportOn(
  read: ReadFile[],
  sql: ReadSql,
  dashboards: ReadDashboard[],
  sources: ReadSources,
): FileReport {
  const remarks = (list: 'failures' | 'gaps'): ImportReport['gaps'] =>
    sql.files.flatMap((file) => file[list].map((each) => ({ path: file.input.path, ...each })));
  const report: FileReport = {
    files: [],
    skipped: [...sources.files].flatMap(([{ path }, { skipped }]) =>
      skipped ? { path, reason: skipped } : [],
    ),
    failures: remarks('failures'),
    gaps: remarks('gaps'),
    unread: [...sources.files].flatMap(([{ path }, { unread }]) =>
      Array.from(new Set(unread), (message) => ({ path, message })),
    ),
    dashboards: dashboards.map(({ input, name, derivation }) => ({
      path: input.path,
      name,
      gaps: derivation.gaps,
    })),
  };
  const statements = new Map(sql.files.map((file) => [file.input, file.statements]));
  const metrics = new Map(dashboards.map(({ input, derivation }) => [input, derivation.columns.length]));
  for (const one of read) {
    const { path } = one.input;
    if (one.format === 'skipped') report.skipped.push({ path, reason: one.reason });
    else if (one.format === 'export')
      report.files.push({ path, format: one.file.table, records: one.file.rows });
    else if (one.format === 'dashboard')
      report.files.push({ path, format: 'dashboard', records: metrics.get(one.input) ?? 0 });
    else if (one.format === 'source')
      report.files.push({
        path,
        format: one.source.format,
        records: sources.files.get(one.input)?.records ?? 0,
      });
    else if (one.format === 'sql')
      report.files.push({ path, format: 'sql', records: statements.get(one.input) ?? 0 });
    else if (one.format === 'openlineage')
      report.files.push({ path, format: one.format, records: one.records });
    else if (one.format === 'declared_aliases')
      report.files.push({ path, format: one.format, records: one.records.length + one.rules.length });
    else report.files.push({ path, format: one.format, records: one.records.length });
  }
  return report;
}

/** A declared, SQL or dashboard file with nothing in it does say something: that its earlier edges are over. */
export function requireSomething(
  paths: string[],
  { files, skipped, failures, gaps, unread }: FileReport,
): void {
  const remarks = [...failures, ...gaps];
  const counts = ({ format, records }: ImportReport['files'][number]): boolean =>
    records > 0 ||
    format === 'declared_edges' ||
    format === 'dashboard' ||
    (format === 'sql' && remarks.length === 0);
  if (files.some(counts)) return;
  const reasons = [
    ...remarks.map((each) => `${placeOf(each)}: ${each.message}`),
    ...unread.map(({ path, message }) => `${path}: ${message}`),
    ...files.filter(({ format }) => format !== 'sql').map(({ path }) => `${path}: it has no rows.`),
    ...skipped.map(({ path, reason }) => `${path}: ${reason}`),
  ];
  const lines = reasons.slice(0, SHOWN_REASONS).map((reason) => `\n  ${reason}`);
  if (reasons.length > SHOWN_REASONS) lines.push(`\n  and ${reasons.length - SHOWN_REASONS} more.`);
  const where = paths.join(', ');
  throw new Problem(
    'bad_input',
    `Found nothing to import in ${where === '/' ? 'these files' : where}.${lines.join('')}`,
  );
}
