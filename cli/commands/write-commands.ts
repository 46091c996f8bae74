import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import type { CommonOptions } from '@/cli/common/options';
import { FOUND_SOMETHING, print, tell } from '@/cli/common/output';
import { sqlDefaultsOf, withSqlOptions, type SqlFlags } from '@/cli/common/sql-options';
import type { ImportPreview } from '@/lib/answers/shapes/preview';
import { placeOf, type ImportReport } from '@/lib/model/import-report';
import { formatName } from '@/lib/model/names';
import { formatTime, parseTime, type Instant } from '@/lib/model/time';
import { formatCount } from '@/lib/model/wording';
import { removeScratchFolders } from '@/lib/store/scratch-folder';
import type { BatchReport } from '@/lib/sync/batch';
import { follow, printSyncReport } from './replay-commands';

const TOLD_GAPS = 100;
const TOLD_OF_PREVIEW = 10;

function inWords({ rows, newWrites, newColumns, newEdges }: BatchReport): string {
  const [read, writes, columns, edges] = [rows, newWrites, newColumns, newEdges].map(formatCount);
  return `Lineage rows read: ${read}. New: writes ${writes}, columns ${columns}, column edges ${edges}.`;
}

function tellShortfalls({ skipped, failures, gaps, unread, dashboards }: ImportReport | ImportPreview): void {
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
}

function tellOutcome(report: ImportReport): void {
  for (const { path, dataset } of report.kept)
    tell(`Kept what ${path} said of ${dataset} before, since a statement that names it was not read.`);
  for (const { path, from } of report.taken_over ?? [])
    tell(`${path} replaced the file that ${from} had imported from the same path.`);
  if (report.warning) tell(report.warning);
  tell(inWords(report));
}

function tellSome(heading: string, lines: string[], total = lines.length): void {
  const rest = total > TOLD_OF_PREVIEW ? [`and ${total - TOLD_OF_PREVIEW} more`] : [];
  if (lines.length > 0) tell([heading, ...lines.slice(0, TOLD_OF_PREVIEW), ...rest].join('\n  '));
}

function tellPreview({
  summary,
  total,
  systems,
  datasets,
  edges,
  replaces,
  gone,
  has_runs,
}: ImportPreview): void {
  tellSome(
    'Systems:',
    systems.map(
      (each) => `${each.system}: datasets ${each.datasets}, jobs ${each.jobs}, consumers ${each.consumers}`,
    ),
  );
  const met = datasets.flatMap(({ name, meets }) =>
    meets === null ? [] : meets === name ? name : `${name}, as ${meets}`,
  );
  tellSome('Known already:', met, total.known);
  tellSome(
    'New:',
    datasets.flatMap(({ name, meets }) => (meets === null ? name : [])),
    total.datasets - total.known,
  );
  tellSome(
    'Edges:',
    edges.map(
      (edge) =>
        `${formatName(edge.source_dataset, edge.source_column)} -> ${formatName(edge.target_dataset, edge.target_column)} (${edge.kind})`,
    ),
    total.edges,
  );
  tellSome(
    'Would replace:',
    replaces.map(
      ({ label, by, edges: before, ending }) =>
        `${label}${by ? `, imported by ${by}` : ''}: ${ending} of its ${before} edges would end`,
    ),
    total.replaced,
  );
  tellSome('Would be gone:', gone, total.gone);
  if (has_runs) tell('A run that overwrites a table ends its earlier edges too. Those are not counted here.');
  tell(`${summary} Nothing was stored.`);
}

/** The signal still ends the process, since `process.exit` would wait for DuckDB. */
function tidyAtSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      try {
        removeScratchFolders();
        tell(
          `headwater: Stopped by ${signal}. An import lands whole or not at all, and is safe to run again.`,
        );
      } finally {
        process.kill(process.pid, signal);
      }
    });
  }
}

type ImportFlags = SqlFlags & { asOf?: Instant; hide?: true; strict?: true; preview?: true };

export function addWriteCommands(program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();

  withSqlOptions(program.command('import'))
    .description(
      'Import system tables, SQL, dashboards, OpenLineage, dbt, DataStage, BI models, other catalogs, or declarations',
    )
    .argument('<paths...>', 'Files and folders; each format is known by its content')
    .option('--as-of <time>', 'When listings were taken and declarations made', parseTime)
    .option('--hide', 'Go on although an alias takes a name from those who are granted it')
    .option('--strict', 'Exit 1 if a statement, stage or formula could not be read; the rest is still stored')
    .option('--preview', 'Say what the import would give and replace, and store nothing')
    .action((paths: string[], { asOf, hide, strict, preview, ...flags }: ImportFlags) => {
      const defaults = sqlDefaultsOf(flags);
      tidyAtSignals();
      // Not 'write' for a preview, which would make a store where there is none.
      return withBackend(common(), preview ? 'read' : 'write', async (backend) => {
        const report = await backend[preview ? 'preview' : 'import'](paths, {
          asOf,
          hide,
          defaults,
          progress: tell,
        });
        await print(
          common().format,
          { columns: ['path', 'format', 'records'], pages: [report.files] },
          report,
        );
        tellShortfalls(report);
        if ('summary' in report) tellPreview(report);
        else tellOutcome(report);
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
