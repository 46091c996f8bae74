import { announcedServer, type ServerAddress } from '@/lib/server/setup/data-folder';
import { withoutSecrets } from '@/lib/server/setup/secrets';
import { readSettings, type Settings } from '@/lib/server/setup/settings';
import { listeningAddress, signInSettings, type SignInSettings } from '@/lib/sign-in/settings';
import { type Environment, warehouseSettings, type WarehouseSettings } from '@/lib/store/databricks/settings';
import type { Engine } from '@/lib/store/engine';
import { type SyncSettings, syncSettings } from '@/lib/sync/poll/settings';
import { Source } from '@/lib/sync/poll/source';
import { checkAlerts } from './alert-checks';
import { checkCatalogApis } from './catalog-checks';
import { checkDashboards } from './dashboard-checks';
import { causeOf, check, type Finding, ok, skipped } from './finding';
import { checkHistoryApi } from './history-checks';
import { checkPolicies } from './policy-checks';
import { checkSignIn } from './sign-in-checks';
import { checkSource } from './source-checks';
import { checkFolder, checkSchema, noScratchTable } from './store-checks';
import { checkWarehouse } from './warehouse-checks';
import { withWarehouse } from './with-warehouse';

export interface Diagnosis {
  /** No check failed or gave a warning. */
  healthy: boolean;
  checks: { check: string; state: Finding['state']; detail: string; fix: string | null; grants: string[] }[];
  /** Those of all the checks, each once. */
  grants: string[];
}

async function checkReading(
  engine: Engine,
  settings: WarehouseSettings,
  sync: SyncSettings,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const place of sync.sources) findings.push(...(await checkSource(new Source(engine, place), sync)));
  return [...findings, ...(await checkWarehouse(engine, settings))];
}

/** Outside the store's schema, in which no session opens if it is missing. */
function checkDatabricks(settings: WarehouseSettings, sync: SyncSettings): Promise<Finding[]> {
  const { schema, host } = settings;
  return withWarehouse({ ...settings, schema: undefined }, async (engine): Promise<Finding[]> => {
    const identity = await new Source(engine, sync.sources[0]).identity();
    const store = schema
      ? await withWarehouse(settings, (inSchema) => checkSchema(inSchema, schema, identity))
      : [noScratchTable];
    const isWritable = store[0].state === 'ok';
    const reading = await (isWritable
      ? withWarehouse(settings, (inSchema) => checkReading(inSchema, settings, sync))
      : checkReading(engine, settings, sync));
    return [
      { check: 'warehouse', ...ok(`${host} answers to ${identity}.`) },
      ...store,
      ...reading,
      await checkDashboards(settings, sync),
      ...(await checkCatalogApis(settings, sync)),
      await checkHistoryApi(settings, sync, identity),
    ];
  }).catch((error: unknown) => [
    { check: 'warehouse', state: 'failed', detail: causeOf(error) },
    { check: 'probes', ...skipped('The warehouse does not answer.') },
  ]);
}

const serverOf = ({ dataFolder }: Settings): ServerAddress['started_with'] =>
  dataFolder === undefined ? undefined : announcedServer(dataFolder)?.started_with;

function describeSettings(settings: Settings): string {
  const [here, served] = [settings, serverOf(settings) ?? settings].map(({ mcp }) => (mcp ? 'on' : 'off'));
  const mcp = here === served ? here : `${served} in the server on this store, and ${here} here`;
  return `A pass every ${settings.syncMinutes} minutes. MCP is ${mcp}.`;
}

function describeSignIn(signIn: SignInSettings, settings: Settings | undefined): string {
  if (signIn.mode === 'local') return 'None: one user, on loopback.';
  listeningAddress(signIn, {}, settings?.dataFolder !== undefined);
  const where = signIn.mode === 'apps' ? '' : `, at ${signIn.url ?? 'loopback until HEADWATER_URL is set'}`;
  return `By ${signIn.mode}${where}. Groups with rights: ${signIn.rules.groups.join(', ') || 'none'}.`;
}

async function examine(env: Environment, dataOption: string | undefined): Promise<Finding[]> {
  const findings: Finding[] = [];
  /** Undefined if the settings are wrong. */
  async function read<Value>(
    name: string,
    parse: () => Value,
    describe: (value: Value) => string,
  ): Promise<Value | undefined> {
    let value: Value | undefined;
    findings.push(await check(name, () => ok(describe((value = parse())))));
    return value;
  }

  const settings = await read('settings', () => readSettings(env, dataOption), describeSettings);
  const warehouse = await read(
    'warehouse settings',
    () => warehouseSettings(env),
    (set) => (set ? `${set.host}, at ${set.path}.` : 'None: lineage comes by import and by OpenLineage.'),
  );
  const sync = await read(
    'sync settings',
    () => syncSettings(env),
    ({ included, excluded }) =>
      `Catalogs: ${included.join(', ') || 'all'}, without ${excluded.join(', ') || 'exception'}.`,
  );
  const signIn = await read(
    'sign-in and access file',
    () => signInSettings(env),
    (set) => describeSignIn(set, settings),
  );

  if (settings)
    findings.push(await check('policies', () => checkPolicies(settings, serverOf(settings)?.policies)));
  findings.push(await check('alerts', () => checkAlerts(env)));

  const folder = settings?.dataFolder;
  if (folder) findings.push(await checkFolder(folder));
  if (warehouse && sync) {
    findings.push(...(await checkDatabricks(folder ? { ...warehouse, schema: undefined } : warehouse, sync)));
  } else findings.push({ check: 'probes', ...skipped('They take a warehouse and valid settings.') });
  if (signIn) findings.push(...(await checkSignIn(signIn, env.HEADWATER_USER_TOKEN?.trim())));
  return findings;
}

/** Checks the settings, and all that they name. It changes nothing but a scratch table of its own. */
export async function diagnose(env: Environment, dataOption?: string): Promise<Diagnosis> {
  const checks = (await examine(env, dataOption)).map(({ check, state, detail, fix, grants = [] }) => ({
    check,
    state,
    detail: withoutSecrets(detail, env),
    fix: fix ?? (grants.length > 0 ? 'Have an admin run its grants.' : null),
    grants,
  }));
  return {
    healthy: checks.every(({ state }) => state === 'ok' || state === 'skipped'),
    checks,
    grants: [...new Set(checks.flatMap(({ grants }) => grants))],
  };
}
