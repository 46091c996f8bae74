import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { addCommonOptions } from '@/cli/common/options';
import { addBundleCommand } from './bundle-command';

const bundle = parse(readFileSync('databricks.yml', 'utf8'));

function setUp() {
  const root = mkdtempSync(path.join(tmpdir(), 'headwater-bundle-'));
  const folder = path.join(root, 'workflows');
  const printing = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => {
    printing.mockRestore();
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  async function write(env: Record<string, string>, ...options: string[]) {
    vi.unstubAllEnvs();
    for (const [name, value] of Object.entries({ HEADWATER_SCHEMA: 'main.lineage', ...env }))
      vi.stubEnv(name, value);
    const program = new Command().exitOverride();
    addCommonOptions(program);
    addBundleCommand(program);
    await program.parseAsync(['bundle', '--folder', folder, '--notify', 'ops@example.com', ...options], {
      from: 'user',
    });
    return parse(readFileSync(path.join(folder, 'resources.yml'), 'utf8'));
  }
  return { folder, write };
}

test('it writes a job and an alert that fit the bundle, and without the job leaves the sync to the app', async () => {
  const { folder, write } = setUp();
  const { variables, resources } = await write({ HEADWATER_SYNC_MINUTES: '20' }, '--timeout-minutes', '45');
  const job = resources.jobs.headwater_sync;
  expect(job.schedule.quartz_cron_expression).toBe('0 0/20 * * * ?');
  expect(job.tasks[0].timeout_seconds).toBe(2700);
  for (const { sql_task } of job.tasks)
    expect(readFileSync(path.join(folder, sql_task.file.path), 'utf8')).toContain('USE `main`.`lineage`;');
  expect(readFileSync(path.join(folder, 'sync.sql'), 'utf8')).toContain('job_started_at + 2700000');
  expect(resources.alerts.headwater_heartbeat.query_text).toMatch(
    /- 3600000 THEN 'fresh'.*`main`.`lineage`.work_log/s,
  );

  expect(bundle.include).toEqual(['workflows/*.yml']);
  expect(variables).toEqual({ sync_by: { default: 'job' } });
  const used = Array.from(JSON.stringify(resources).matchAll(/\$\{var\.(\w+)\}/g), ([, name]) => name);
  expect(Object.keys(bundle.variables)).toEqual(expect.arrayContaining([...used, 'sync_by']));

  const alone = await write({ HEADWATER_SYNC_MINUTES: '150' }, '--no-job');
  expect(Object.keys(alone)).toEqual(['resources']);
  expect(alone.resources.alerts.headwater_heartbeat.schedule.quartz_cron_schedule).toBe('0 0 0/2 * * ?');
  expect(readdirSync(folder)).toEqual(['resources.yml']);
});

test.each([
  [{ HEADWATER_SCHEMA: '' }, [], 'Set HEADWATER_SCHEMA'],
  [{ HEADWATER_SCHEMA: 'main.`${var.x}`' }, [], 'holds "${"'],
  [{ HEADWATER_SOURCE_CATALOGS: '{{x}}' }, [], 'holds "{{"'],
  [{}, ['--notify', 'nobody'], '--notify takes e-mail addresses'],
  [{}, ['--run-as', 'me'], '--run-as takes'],
  [{}, ['--timeout-minutes', '1'], '--timeout-minutes must be'],
])('it writes nothing for %o %o', async (env, options, message) => {
  const { folder, write } = setUp();
  await expect(write(env, ...options)).rejects.toThrow(message);
  expect(existsSync(folder)).toBe(false);
});
