import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { checked, envelope, parseJson, workspaceOrDashboardId } from '@/lib/sources/lakeview/format';
import type { RestGet } from '@/lib/store/databricks/rest';
import { pagesOf } from './pages';

const DASHBOARDS = '/api/2.0/lakeview/dashboards';
const PAGE_SIZE = '100';

export const LAKEVIEW_REMEDY =
  "Give the sync's identity access to the workspace, or set HEADWATER_DASHBOARDS=off.";

const summary = envelope.extend({
  dashboard_id: workspaceOrDashboardId,
  lifecycle_state: z.string().optional(),
});
export type DashboardSummary = z.infer<typeof summary>;

const page = z.object({ dashboards: z.array(summary).default([]) });

export const isActive = ({ lifecycle_state }: DashboardSummary): boolean => lifecycle_state !== 'TRASHED';

export class LakeviewApi {
  constructor(
    private readonly get: RestGet,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** As Databricks' SDKs learn it. */
  async workspaceId(): Promise<string> {
    const { headers } = await this.get('/api/2.0/preview/scim/v2/Me', this.signal);
    const id = workspaceOrDashboardId.safeParse(headers['x-databricks-org-id']).data;
    if (id === undefined) throw new Problem('unavailable', 'the workspace did not give its id');
    return id;
  }

  /** Those that the caller may view, each once. */
  async list(): Promise<DashboardSummary[]> {
    const found = new Map<string, DashboardSummary>();
    for await (const each of pagesOf(this.get, DASHBOARDS, { page_size: PAGE_SIZE }, this.signal))
      for (const dashboard of checked(page, each).dashboards.filter(isActive))
        found.set(dashboard.dashboard_id, dashboard);
    return [...found.values()];
  }

  /** The published version is given without its definition. */
  async draft(id: string): Promise<DashboardSummary> {
    return checked(summary, parseJson((await this.get(`${DASHBOARDS}/${id}`, this.signal)).body));
  }
}
