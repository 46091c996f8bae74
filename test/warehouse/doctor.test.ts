/** The built `headwater doctor` against a warehouse. One schema stands in for the system tables. */
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import type { Diagnosis } from '@/lib/doctor/doctor';
import { checkSignIn } from '@/lib/doctor/sign-in-checks';
import { splitParts } from '@/lib/model/names';
import { HOUR } from '@/lib/model/time';
import { signInSettings } from '@/lib/sign-in/settings';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import type { Engine } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { TABLE_NAMES } from '@/lib/sync/poll/source-tables';
import { sync, syncSettings } from '@/lib/sync/poll/sync';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { showEdge } from '@/test/support/notation';
import { headwater } from '@/test/support/product';
import * as rows from '@/test/support/system-rows';
import { thorough } from '@/test/support/thorough';
import { createScratchSchema, type ScratchSchema } from './engine';
import { METASTORE, SELLER } from './people';
import { EVERYONE, onWorkspace, SystemCatalog } from './system-catalog';
import { startWorkspace } from './workspace';

const sql = (text: string) => ({ name: 'doctor test', text });
const nameOf = (schema: ScratchSchema) => splitParts(schema.env.HEADWATER_SCHEMA!)!.join('.');

let store: ScratchSchema;
let source: ScratchSchema;
let engine: Engine;
let system: SystemCatalog;
let env: Record<string, string>;

beforeAll(async () => {
  [store, source] = await Promise.all([createScratchSchema(), createScratchSchema()]);
  engine = await store.open();
  system = await SystemCatalog.create(engine, nameOf(source));
  for (const table of TABLE_NAMES) await system.set(table, []);
  await system.add(
    rows.write(Date.now() - HOUR, 'raw.a#x -> mart.b#x'),
    rows.tables(['raw.a', 'mart.b'], { table_owner: 'finance' }),
  );
  await system.set('catalogs', [{ catalog_name: 'farm', catalog_owner: EVERYONE }]);
  await system.set('column_lineage', undefined, ['direct_access']);
  await engine.run(
    sql(`CREATE OR REPLACE VIEW ${system.nameOf('history')} AS SELECT 's' AS statement_id,
      'SELECT' AS statement_type, current_timestamp() AS start_time, 'SELECT marker' AS statement_text,
      'marker' AS error_message`),
  );
  const settings = Object.entries(store.env).filter(([name]) => /^(DATABRICKS|HEADWATER|ARM)_/.test(name));
  env = { ...(Object.fromEntries(settings) as typeof env), HEADWATER_SOURCE_CATALOGS: system.name };
});
afterAll(async () => {
  await engine.close();
  await Promise.all([store.drop(), source.drop()]);
});

/** Spark gets no session's configuration, so it is told the setting when the doctor asks for it. */
async function takingTimeouts() {
  if (onWorkspace) return env;
  const workspace = await startWorkspace();
  onTestFinished(() => workspace.stop());
  workspace.fail(
    'ExecuteStatement',
    ({ request, forward }) => {
      const asked = workspace.callsOf('OpenSession').at(-1)!.request.configuration!.STATEMENT_TIMEOUT;
      if (request.statement === 'SET STATEMENT_TIMEOUT') request.statement += `=${asked}`;
      return forward();
    },
    Infinity,
  );
  return { ...env, ...workspace.env };
}

test('on a sound warehouse every probe that Headwater depends on passes, and nothing is left behind', async () => {
  const { status, out } = await headwater(['doctor', '--format', 'json'], { env: await takingTimeouts() });
  const { checks, grants } = JSON.parse(out) as Diagnosis;
  expect(checks.filter(({ state }) => state !== 'ok').map(({ check, state }) => [check, state])).toEqual([
    ['large result by Cloud Fetch', 'skipped'],
    ['query history API', 'skipped'],
  ]);
  expect(checks.map(({ detail }) => detail)).toEqual(
    expect.arrayContaining(['Of 1 recent: 0 redacted, 0 empty.', 'The session has 3610 seconds.']),
  );
  expect({ status, grants }).toEqual({ status: 0, grants: [] });
  expect(out).not.toContain('marker');
  expect(await queryAll(engine, sql('SHOW TABLES'), {}, z.unknown())).toEqual([]);
});

test.runIf(thorough)(
  'the SQL for curated views runs, has only the columns that are read, and can be synced from',
  async () => {
    const curated = await createScratchSchema();
    const storeEngine = await openDuckDb(':memory:');
    const lineage = await openHeadwater(storeEngine, true);
    onTestFinished(
      async () => void (await Promise.all([curated.drop(), lineage.close().then(() => storeEngine.close())])),
    );

    const { out } = await headwater(['doctor', '--views', nameOf(curated)], { env });
    for (const text of out.split(/;\n/).filter(Boolean)) await engine.run(sql(text));
    const [history] = await queryAll(
      engine,
      sql(`SELECT * FROM ${nameOf(curated)}.history`),
      {},
      z.looseObject({}),
    );
    expect(Object.keys(history)).toEqual(['statement_id', 'statement_type', 'start_time', 'statement_text']);

    const settings = syncSettings({
      HEADWATER_SOURCE_CATALOGS: nameOf(curated),
      HEADWATER_LOOKBACK_DAYS: '1',
    });
    expect(await sync(lineage.store, engine, settings)).toMatchObject({ gaps: [] });
    await lineage.refresh();
    expect((await allEdges(lineage)).map(showEdge)).toEqual(['raw.a#x -> mart.b#x']);
    expect(await lineage.ask('dataset', { node: 'farm.mart.b' })).toMatchObject({ owner: 'finance' });
  },
);

test('without the store and a lineage table, it ends with one block of SQL for both', async () => {
  await system.revoke('column_lineage');
  const [catalog, schema] = splitParts(system.name)!;
  const { status, out } = await headwater(['doctor'], {
    env: { ...env, HEADWATER_SCHEMA: `${catalog}.absent` },
  });
  expect(status).toBe(1);
  if (!onWorkspace) expect(out).toMatch(/^warning +statement timeout/m);
  const block = out
    .split('SQL editor:\n')[1]
    .replaceAll('`', '')
    .replace(/ TO \S+;/g, '');
  expect(block.trimEnd().split('\n')).toEqual([
    `CREATE SCHEMA IF NOT EXISTS ${catalog}.absent;`,
    `GRANT USE CATALOG ON CATALOG ${catalog}`,
    `GRANT USE SCHEMA, CREATE TABLE, SELECT, MODIFY ON SCHEMA ${catalog}.absent`,
    `GRANT USE SCHEMA ON SCHEMA ${catalog}.${schema}`,
    `GRANT SELECT ON TABLE ${catalog}.${schema}.column_lineage`,
  ]);
});

test('a refused token is one failure, and is not printed', async () => {
  const refused = { ...env, DATABRICKS_TOKEN: 'not-the-token', DATABRICKS_CLIENT_SECRET: '' };
  const { status, out, err } = await headwater(['doctor'], { env: refused });
  expect(status).toBe(1);
  expect(out.match(/^failed.*/gm)).toEqual([expect.stringContaining('Check DATABRICKS_TOKEN')]);
  expect(out + err).not.toContain('not-the-token');
});

test.skipIf(onWorkspace)("a person's own token is tried on information_schema", async () => {
  const workspace = await startWorkspace(METASTORE);
  onTestFinished(() => workspace.stop());
  const signIn = signInSettings({
    ...workspace.env,
    HEADWATER_SIGN_IN: 'apps',
    HEADWATER_ADMIN_GROUP: 'sales',
    DATABRICKS_APP_NAME: 'headwater',
    DATABRICKS_APP_PORT: '8000',
  });
  const visibility = async (token?: string) => (await checkSignIn(signIn, token))[0];
  expect(await visibility(workspace.tokenOf(SELLER))).toMatchObject({
    state: 'ok',
    detail: `${SELLER} sees whole catalogs: 1, other tables: 2. Configured groups: sales. Jobs follow workspace permissions.`,
  });
  expect(await visibility('revoked')).toMatchObject({ state: 'failed' });
  expect(await visibility()).toMatchObject({ state: 'skipped' });
});
