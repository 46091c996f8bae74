import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from 'commander';
import { z } from 'zod';
import type { CommonOptions } from '@/cli/common/options';
import { print } from '@/cli/common/output';
import { Problem } from '@/lib/model/errors';
import { MINUTE } from '@/lib/model/time';
import { readSettings } from '@/lib/server/setup/settings';
import { parseEnvironment, storeSchema, wholeNumber } from '@/lib/store/databricks/settings';

const bundleOptions = z.object({
  notify: z.array(z.email('--notify takes e-mail addresses')),
  job: z.boolean(),
  runAs: z.guid("--run-as takes a service principal's application id").optional(),
  timeoutMinutes: wholeNumber(15, 720),
  folder: z.string(),
});

async function writeBundle(given: unknown): Promise<string[]> {
  const parsed = bundleOptions.safeParse(given);
  if (!parsed.success) {
    const [
      {
        path: [option],
        message,
      },
    ] = parsed.error.issues;
    throw new Problem('bad_input', `${option === 'timeoutMinutes' ? '--timeout-minutes ' : ''}${message}.`);
  }
  const { notify, job, runAs, timeoutMinutes, folder } = parsed.data;
  const { env } = process;
  const schema = parseEnvironment(
    z.object({ HEADWATER_SCHEMA: storeSchema.optional() }),
    env,
  ).HEADWATER_SCHEMA;
  if (!schema)
    throw new Problem('bad_input', "Set HEADWATER_SCHEMA to the store's catalog.schema, as the app has it.");
  const { syncMinutes, homeMetastore } = readSettings(env, undefined);
  const { syncSettings } = await import('@/lib/sync/poll/settings');
  const { bundleFiles, JOB_FILES } = await import('@/lib/sync/native/bundle');
  const files = bundleFiles({
    sync: syncSettings(env),
    schema,
    homeMetastore,
    syncMinutes,
    timeout: timeoutMinutes * MINUTE,
    notify,
    runAs,
    withJob: job,
  });
  await mkdir(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) await writeFile(path.join(folder, name), text);
  if (!job) for (const name of Object.values(JOB_FILES)) await rm(path.join(folder, name), { force: true });
  return Object.keys(files).map((name) => path.join(folder, name));
}

export function addBundleCommand(program: Command): void {
  program
    .command('bundle')
    .description('Write the Workflows job that syncs, and the SQL alert on its heartbeat, for databricks.yml')
    .requiredOption('--notify <email...>', 'Who is told when the heartbeat stops')
    .option('--no-job', 'Write only the alert, and let the app sync')
    .option('--run-as <application-id>', "The service principal that runs both (default: the app's)")
    .option('--timeout-minutes <minutes>', 'How long a run of the job may take', '30')
    .option('--folder <folder>', 'Where to write', 'workflows')
    .action(async (options: unknown) => {
      const rows = (await writeBundle(options)).map((file) => ({ file }));
      await print(program.opts<CommonOptions>().format, { columns: ['file'], pages: [rows] });
    });
}
