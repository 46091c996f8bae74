import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import type { CommonOptions } from '@/cli/common/options';
import { FOUND_SOMETHING, print, tell } from '@/cli/common/output';
import { OPERATIONS } from '@/lib/answers/shapes/operations';
import { Problem } from '@/lib/model/errors';
import { formatTime } from '@/lib/model/time';
import { storeFile } from '@/lib/server/setup/data-folder';
import { readSettings } from '@/lib/server/setup/settings';

async function folderOf({ data, url }: CommonOptions): Promise<string> {
  if (url !== undefined)
    throw new Problem('bad_input', "Run this on the server's machine, with --data in place of --url.");
  return (await import('@/lib/server/upkeep/backup')).embeddedFolder(readSettings(process.env, data));
}

/** These commands would otherwise make an empty store, and report that all went well. */
function requireStore({ data, url }: CommonOptions): void {
  const folder = url === undefined ? readSettings(process.env, data).dataFolder : undefined;
  if (folder && !existsSync(storeFile(folder)))
    throw new Problem('bad_input', `There is no store in ${folder}.`);
}

export function addRetentionCommands(program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();

  program
    .command('prune')
    .description(OPERATIONS.prune.about)
    .option('--dry-run', OPERATIONS.prune.input.shape.dry_run.description)
    .action(({ dryRun }: { dryRun?: true }) => {
      requireStore(common());
      return withBackend(common(), 'write', async (backend) => {
        const pruned = await backend.operate('prune', { dry_run: dryRun });
        await print(common().format, { columns: ['table', 'rows'], pages: [pruned.tables] }, pruned);
        tell(`The window is ${pruned.days} days. ${pruned.summary}`);
      });
    });

  program
    .command('compact')
    .description(OPERATIONS.compact.about)
    .action(() => {
      requireStore(common());
      return withBackend(common(), 'write', async (backend) => {
        const done = await backend.operate('compact', {});
        await print(common().format, { columns: ['table', 'reason'], pages: [done.skipped] }, done);
        tell(done.summary);
        if (done.skipped.length > 0) process.exitCode = FOUND_SOMETHING;
      });
    });

  program
    .command('backup')
    .description('Write an embedded store to one file, also while a server has it open')
    .argument('<file>', 'The file to write')
    .option('--replace', 'Write over the file if it exists')
    .action(async (file: string, { replace }: { replace?: true }) => {
      await folderOf(common());
      requireStore(common());
      await withBackend(common(), 'write', async (backend) => {
        const written = await backend.operate('backup', { file: path.resolve(file), replace });
        await print(common().format, { columns: ['file', 'bytes'], pages: [[written]] }, written);
      });
    });

  program
    .command('restore')
    .description('Make an embedded store from a backup')
    .argument('<file>', 'What `headwater backup` wrote')
    .option('--replace', 'Discard the store that the data folder holds')
    .action(async (file: string, { replace }: { replace?: true }) => {
      const folder = await folderOf(common());
      const { restore } = await import('@/lib/server/upkeep/backup');
      const { version, committed_at } = await restore(path.resolve(file), folder, replace ?? false);
      const restored = { folder, version, updated: committed_at === null ? null : formatTime(committed_at) };
      await print(common().format, { columns: Object.keys(restored), pages: [[restored]] }, restored);
    });
}
