import type { Command } from 'commander';
import { parseTime, type Instant } from '@/lib/model/time';
import type { BatchReport } from '@/lib/sync/batch';
import { withBackend } from './connect';
import type { CommonOptions } from './options';
import { print, tell } from './output';

function inWords({ rows, newWrites, newColumns, newEdges }: BatchReport): string {
  const [read, writes, columns, edges] = [rows, newWrites, newColumns, newEdges].map((n) =>
    n.toLocaleString('en-US'),
  );
  return `Lineage rows read: ${read}. New: writes ${writes}, columns ${columns}, column edges ${edges}.`;
}

export function addWriteCommands(program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();

  program
    .command('import')
    .description('Import an export of the system tables, OpenLineage events, or declared edges and aliases')
    .argument('<paths...>', 'Files and folders; each format is known by its content')
    .option('--as-of <time>', 'When listings were taken and declarations made', parseTime)
    .action((paths: string[], { asOf }: { asOf?: Instant }) =>
      withBackend(common(), 'write', async (backend) => {
        const report = await backend.import(paths, { asOf, progress: tell });
        await print(
          common().format,
          { columns: ['path', 'format', 'records'], pages: [report.files] },
          report,
        );
        for (const { path, reason } of report.skipped) tell(`Skipped ${path}: ${reason}`);
        tell(inWords(report));
      }),
    );

  program
    .command('sync')
    .description('Read the system tables once; with a range, read that range again')
    .option('--from <time>', 'The start of the range', parseTime)
    .option('--to <time>', 'Its end', parseTime)
    .action((range: { from?: Instant; to?: Instant }) =>
      withBackend(common(), 'write', async (backend) => {
        const report = await backend.sync({ ...range, progress: tell });
        const { gaps, ...counts } = report;
        await print(common().format, { columns: Object.keys(counts), pages: [[counts]] }, report);
        for (const gap of gaps) tell(`Gap: ${gap}`);
      }),
    );
}
