import { formatCount } from '@/lib/model/wording';
import { withRest } from '@/lib/store/databricks/rest';
import type { WarehouseSettings } from '@/lib/store/databricks/settings';
import { LAKEVIEW_REMEDY, LakeviewApi } from '@/lib/sync/poll/lakeview-api';
import type { SyncSettings } from '@/lib/sync/poll/settings';
import { check, type Finding, ok, type Outcome, skipped } from './finding';

/** Makes each kind of request that a sync does. */
async function probe(api: LakeviewApi): Promise<Outcome> {
  const workspace = await api.workspaceId();
  const listed = await api.list();
  const found = `Workspace ${workspace} lists ${formatCount(listed.length)} to the sync.`;
  if (listed.length === 0) return ok(found);
  const { serialized_dashboard: definition } = await api.draft(listed[0].dashboard_id);
  if (definition === undefined) throw new Error(`${found} The first came without a definition.`);
  return ok(`${found} The first one's draft can be read.`);
}

export function checkDashboards(workspace: WarehouseSettings, sync: SyncSettings): Promise<Finding> {
  async function outcome(): Promise<Outcome> {
    if (!sync.dashboards) return skipped('HEADWATER_DASHBOARDS is off.');
    return withRest(workspace, (get) => probe(new LakeviewApi(get, undefined)));
  }
  return check('dashboards', outcome, { state: 'warning', fix: LAKEVIEW_REMEDY });
}
