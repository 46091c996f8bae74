import { formatCount } from '@/lib/model/wording';
import { withRest } from '@/lib/store/databricks/rest';
import type { WarehouseSettings } from '@/lib/store/databricks/settings';
import { CatalogApi, EXTERNAL_LINEAGE_REMEDY, FEDERATION_REMEDY } from '@/lib/sync/poll/catalog-api';
import { readFederation } from '@/lib/sync/poll/federation';
import type { SyncSettings } from '@/lib/sync/poll/settings';
import { check, type Finding, ok, type Outcome, skipped } from './finding';

async function probeLineage(api: CatalogApi): Promise<Outcome> {
  const objects = await api.objects();
  const found = `External metadata objects that the sync may list: ${formatCount(objects.length)}.`;
  if (objects.length === 0) return ok(found);
  await api.relationships(objects[0].name, 'UPSTREAM');
  return ok(`${found} The first one's lineage can be read.`);
}

async function probeFederation(api: CatalogApi, sync: SyncSettings): Promise<Outcome> {
  const { prefixes, unknown } = await readFederation(api, sync);
  if (unknown.length > 0)
    throw new Error(`The connection or database of ${unknown.slice(0, 10).join(', ')} is not shown.`);
  return ok(`Foreign catalogs whose tables get their outside names: ${formatCount(prefixes.size)}.`);
}

/** Makes each kind of request that a sync does. */
export async function checkCatalogApis(workspace: WarehouseSettings, sync: SyncSettings): Promise<Finding[]> {
  const probing =
    (isOn: boolean, variable: string, probe: typeof probeFederation) => async (): Promise<Outcome> =>
      isOn
        ? withRest(workspace, (get) => probe(new CatalogApi(get, undefined), sync))
        : skipped(`${variable} is off.`);
  return [
    await check(
      'external lineage',
      probing(sync.externalLineage, 'HEADWATER_EXTERNAL_LINEAGE', probeLineage),
      { state: 'warning', fix: EXTERNAL_LINEAGE_REMEDY },
    ),
    await check('federation', probing(sync.federation, 'HEADWATER_FEDERATION', probeFederation), {
      state: 'warning',
      fix: FEDERATION_REMEDY,
    }),
  ];
}
