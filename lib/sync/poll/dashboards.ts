/** The drafts of the workspace's dashboards, from the Lakeview API. */
import PQueue from 'p-queue';
import { messageOf, Problem } from '@/lib/model/errors';
import { dashboardName, nodeKey, placeOf } from '@/lib/model/names';
import { dashboardFacts, NO_METRICS, type DashboardVersion } from '@/lib/sources/lakeview/facts';
import { parseDefinition, type Definition } from '@/lib/sources/lakeview/format';
import { plainText } from '@/lib/sources/lakeview/metric-names';
import { inWorker } from '@/lib/sql-reader/pool';
import { StoredSchemas } from '@/lib/sql-reader/stored-schemas';
import { RestError } from '@/lib/store/databricks/rest';
import { LAKEVIEW_API } from '@/lib/store/source-status';
import { digestOf, storedFingerprints } from './fingerprints';
import { REQUESTS_AT_ONCE, type HourlySource, type Visit } from './hourly';
import { isActive, LAKEVIEW_REMEDY, LakeviewApi, type DashboardSummary } from './lakeview-api';
import { isKept } from './left-out';
import type { SyncSettings } from './settings';

const DASHBOARDS_PER_BATCH = 200;

const ended = (name: string): DashboardVersion => ({
  name,
  label: '',
  derivation: NO_METRICS,
  fingerprint: '',
});

/** An error loses its class on the way from a worker. */
function asProblem(error: unknown): never {
  throw new Problem('bad_input', messageOf(error));
}

function leftOutOf(tables: string[], settings: SyncSettings): string[] {
  const isIncluded = (table: string): boolean => settings.included.includes(placeOf(nodeKey(table)).system);
  if (settings.included.length > 0 && !tables.some(isIncluded)) return tables;
  return tables.filter((table) => !isKept(settings, table));
}

interface Draft {
  name: string;
  label: string;
  definition: Definition;
  tables: string[];
  listed: string;
  defined: string;
}

/** One reading of every dashboard that the sync may view. */
class DashboardPass {
  private readonly api: LakeviewApi;
  private readonly queue = new PQueue({ concurrency: REQUESTS_AT_ONCE });
  /** Digests of the list's entry, of the definition, and of the derivation if that had gaps, which a new schema may close. */
  private stored = new Map<string, string[]>();

  constructor(private readonly visit: Visit) {
    this.api = new LakeviewApi(visit.get, visit.options.signal);
  }

  async run(): Promise<void> {
    const workspace = await this.api.workspaceId();
    const listed = new Map(
      (await this.api.list()).map((each) => [nodeKey(dashboardName(workspace, each.dashboard_id)), each]),
    );
    this.stored = await storedFingerprints(this.visit.store, dashboardName(workspace, ''));

    const due = [...listed].filter(([name, summary]) => {
      const [before, , unresolved] = this.stored.get(name) ?? [];
      // Databricks does not promise a time in the list.
      return summary.update_time === undefined || unresolved !== '' || before !== this.digestOfEntry(summary);
    });
    if (due.length > 0) this.visit.options.progress?.(`Reading the drafts of dashboards: ${due.length}`);
    const removed = [...this.stored.keys()].filter((name) => !listed.has(name)).map(ended);
    for (let start = 0; start < due.length || removed.length > 0; start += DASHBOARDS_PER_BATCH)
      await this.fold([
        ...removed.splice(0),
        ...(await this.versionsOf(due.slice(start, start + DASHBOARDS_PER_BATCH))),
      ]);
  }

  private get catalogs(): string[][] {
    return [this.visit.settings.included, this.visit.settings.excluded];
  }

  private digestOfEntry({ update_time, display_name }: DashboardSummary): string {
    return digestOf(update_time, display_name, this.catalogs);
  }

  /** A draft that is to be read, the end of a dashboard that has gone since the list, or nothing if it is as it was. */
  private async fetch(
    name: string,
    summary: DashboardSummary,
  ): Promise<Draft | DashboardVersion | undefined> {
    const draft = await this.api.draft(summary.dashboard_id).catch((error: unknown) => {
      if (error instanceof RestError && error.status === 404) return undefined;
      throw error;
    });
    if (!draft || !isActive(draft)) return this.stored.has(name) ? ended(name) : undefined;
    const { serialized_dashboard: text, display_name } = draft;
    if (text === undefined) throw new Problem('bad_input', 'it came without a definition');
    const [listed, defined] = [this.digestOfEntry(summary), digestOf(text, display_name, this.catalogs)];
    if (this.stored.get(name)?.join() === [listed, defined, ''].join()) return undefined;
    const definition = parseDefinition(text);
    const tables = await inWorker('tablesOfDashboard', definition).catch(asProblem);
    return { name, label: plainText(display_name), definition, tables, listed, defined };
  }

  private async versionsOf(due: [string, DashboardSummary][]): Promise<DashboardVersion[]> {
    const { store, settings } = this.visit;
    const tasks = due.map(
      ([name, summary]) =>
        () =>
          this.visit.attempt(plainText(summary.display_name) || name, () => this.fetch(name, summary)),
    );
    const fetched = await this.queue
      .addAll(tasks, { throwOnTimeout: true })
      .finally(() => this.queue.clear());
    const drafts = fetched.filter((each) => each !== undefined && 'definition' in each);
    const versions = fetched.filter((each) => each !== undefined && 'derivation' in each);
    const { version } = await store.head();
    const known = await StoredSchemas.read(
      store.engine,
      version,
      drafts.flatMap(({ tables }) => tables),
    );
    for (const { name, label, definition, tables, listed, defined } of drafts) {
      const options = { schemas: known.of(tables, Date.now()) };
      const leftOut = leftOutOf(tables, settings);
      const derivation = await this.visit.attempt(label, () =>
        inWorker('deriveDashboard', definition, options, leftOut).catch(asProblem),
      );
      if (!derivation) continue;
      const fingerprint = [listed, defined, derivation.gaps.length > 0 ? digestOf(derivation) : ''].join(' ');
      if (fingerprint !== this.stored.get(name)?.join(' '))
        versions.push({ name, label, derivation, fingerprint });
    }
    return versions;
  }

  private async fold(versions: DashboardVersion[]): Promise<void> {
    this.visit.options.signal?.throwIfAborted();
    if (versions.length > 0) await this.visit.fold((at, revision) => dashboardFacts(versions, at, revision));
  }
}

export const DASHBOARDS: HourlySource = {
  name: LAKEVIEW_API,
  isOn: ({ dashboards }) => dashboards,
  cost: "dashboards' metrics are",
  remedy: LAKEVIEW_REMEDY,
  inPart: 'Some dashboards could not be read, so their metrics are missing or out of date.',
  read: (visit) => new DashboardPass(visit).run(),
};
