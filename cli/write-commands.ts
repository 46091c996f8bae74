import type { Command } from 'commander';
import { formatTime, parseTime, type Instant } from '@/lib/model/time';
import type { BatchReport } from '@/lib/sync/batch';
import { placeOf, type ImportReport } from '@/lib/sync/import-report';
import { withBackend } from './connect';
import type { CommonOptions } from './options';
import { FOUND_SOMETHING, print, tell } from './output';
import { follow, printSyncReport } from './replay-commands';
import { sqlDefaultsOf, withSqlOptions, type SqlFlags } from './sql-options';

const TOLD_GAPS = 100;

function inWords({ rows, newWrites, newColumns, newEdges }: BatchReport): string {
  const [read, writes, columns, edges] = [rows, newWrites, newColumns, newEdges].map((n) =>
    n.toLocaleString('en-US'),
  );
  return `Lineage rows read: ${read}. New: writes ${writes}, columns ${columns}, column edges ${edges}.`;
}

function tellShortfalls({ skipped, failures, gaps, unread, kept, dashboards }: ImportReport): void {
  for (const { path, reason } of skipped) tell(`Skipped ${path}: ${reason}`);
  for (const { path, name, gaps: unknown } of dashboards) {
    tell(`${path} is ${name}`);
    for (const gap of unknown) tell(`Gap in ${path}: ${gap}`);
  }
  for (const gap of gaps.slice(0, TOLD_GAPS)) tell(`Gap at ${placeOf(gap)}: ${gap.message}`);
  if (gaps.length > TOLD_GAPS) tell(`--format json lists the other ${gaps.length - TOLD_GAPS} gaps.`);
  for (const failure of failures) tell(`Not read at ${placeOf(failure)}: ${failure.message}`);
  for (const { path, message } of unread.slice(0, TOLD_GAPS)) tell(`Not read in ${path}: ${message}`);
  if (unread.length > TOLD_GAPS) tell(`--format json lists the other ${unread.length - TOLD_GAPS}.`);
  for (const { path, dataset } of kept)
    tell(`Kept what ${path} said of ${dataset} before, since a statement that names it was not read.`);
}

export function addWriteCommands(program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();

  withSqlOptions(program.command('import'))
    .description(
      'Import system tables, SQL, dashboards, OpenLineage, dbt, DataStage, BI models, other catalogs, or declarations',
    )
    .argument('<paths...>', 'Files and folders; each format is known by its content')
    .option('--as-of <time>', 'When listings were taken and declarations made', parseTime)
    .option('--strict', 'Exit 1 if a statement, stage or formula could not be read; the rest is still stored')
    .action((paths: string[], { asOf, strict, ...flags }: SqlFlags & { asOf?: Instant; strict?: true }) => {
      const defaults = sqlDefaultsOf(flags);
      return withBackend(common(), 'write', async (backend) => {
        const report = await backend.import(paths, { asOf, defaults, progress: tell });
        await print(
          common().format,
          { columns: ['path', 'format', 'records'], pages: [report.files] },
          report,
        );
        tellShortfalls(report);
        tell(inWords(report));
        const { failures, gaps, unread } = report;
        // Last, where it is read.
        if (failures.length + gaps.length > 0)
          tell(`The lineage is incomplete. Statements not read: ${failures.length}. Gaps: ${gaps.length}.`);
        if (unread.length > 0) tell(`The lineage is incomplete. Parts not read: ${unread.length}.`);
        if (strict && failures.length + unread.length > 0) process.exitCode = FOUND_SOMETHING;
      });
    });

  program
    .command('sync')
    .description('Read the system tables once; with a range, read that range again, or go on with it')
    .option('--from <time>', 'The start of the range', parseTime)
    .option('--to <time>', 'Its end', parseTime)
    .action((range: { from?: Instant; to?: Instant }) =>
      withBackend(common(), 'write', async (backend) => {
        const [from, to] = [range.from, range.to].map((time) =>
          time === undefined ? time : formatTime(time),
        );
        const report =
          (from ?? to)
            ? (await follow(backend, await backend.operate('start-replay', { from, to }))).report
            : await backend.sync({ progress: tell });
        await printSyncReport(common().format, report);
      }),
    );
}
