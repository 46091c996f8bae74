import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readSettings } from '@/lib/server/setup/settings';
import { listeningAddress, signInSettings } from '@/lib/sign-in/settings';
import { syncSettings } from '@/lib/sync/poll/settings';

const read = (file: string) => readFileSync(file, 'utf8');
const manifest = JSON.parse(read('package.json'));
const appYaml = parse(read('app.yaml'));

const { variables } = parse(read('databricks.yml'));
const bundled = parse(
  read('databricks.yml').replace(/\$\{var\.(\w+)\}/g, (_, name) => variables[name].default ?? 'abc123'),
).resources.apps.headwater;

type Entry = { name: string; value?: string; value_from?: string };
const entries: Entry[] = bundled.config.env;

/** What Databricks Apps adds. */
const INJECTED = {
  DATABRICKS_APP_NAME: bundled.name,
  DATABRICKS_APP_PORT: '8000',
  DATABRICKS_HOST: 'workspace.example.com',
  DATABRICKS_CLIENT_ID: 'app',
  DATABRICKS_CLIENT_SECRET: 'not-a-secret',
};

function valueOf({ value, value_from }: Entry): string {
  return value ?? bundled.resources.find(({ name }: Entry) => name === value_from).sql_warehouse.id;
}

test('the bundle, with its defaults, sets what app.yaml sets', () => {
  expect(entries.map(({ value_from, ...rest }) => ({ ...rest, valueFrom: value_from }))).toEqual(appYaml.env);
  expect(appYaml.command).toEqual(['node', manifest.bin.headwater, 'serve']);
});

test("those settings start an app on the warehouse, and each of them is one of Headwater's", () => {
  const env = { ...INJECTED, ...Object.fromEntries(entries.map((entry) => [entry.name, valueOf(entry)])) };
  const parsed = (env: Record<string, string>) => ({
    settings: { ...readSettings(env, undefined), env: undefined },
    signIn: signInSettings(env),
    sync: syncSettings(env),
  });
  const { settings, signIn } = parsed(env);
  expect(signIn).toMatchObject({
    mode: 'apps',
    rules: { groups: [variables.admin_group.default] },
    warehouse: { path: '/sql/1.0/warehouses/abc123', schema: { catalog: 'main', name: 'headwater' } },
  });
  expect(listeningAddress(signIn, {}, settings.dataFolder !== undefined)).toEqual({
    host: '0.0.0.0',
    port: 8000,
  });
  expect(bundled.user_api_scopes).toContain('sql');

  // A misspelt name would be ignored, whatever its value.
  for (const { name } of entries.filter(({ name }) => name !== 'HEADWATER_ADMIN_GROUP'))
    expect(() => parsed({ ...env, [name]: 'not * valid' }), name).toThrow();
});

test('the image holds all that the package does', () => {
  const copied = [...read('Dockerfile').matchAll(/ \/app\/(\S+)/g)].map(([, name]) => name);
  const shipped = manifest.files.filter((name: string) => !name.startsWith('!'));
  expect(copied.sort()).toEqual([...shipped, 'node_modules', 'package.json'].sort());
});
