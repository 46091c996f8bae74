import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { stringify } from 'csv-stringify/sync';
import type { Instant } from '@/lib/model/time';
import { lakeflowRows, listingRows } from './catalog-rows';
import { dashboardFiles } from './dashboards';
import { analytics } from './domains/analytics';
import { billing } from './domains/billing';
import { consumers } from './domains/consumers';
import { crm } from './domains/crm';
import { outreach } from './domains/outreach';
import { reference } from './domains/reference';
import { resellers } from './domains/resellers';
import { telemetry } from './domains/telemetry';
import { resolveLakehouse } from './lakehouse';
import { lineageRows } from './lineage-rows';
import { declaredAliases, declaredEdges, runEvents } from './outside-lineage';
import { anomalyResults, pipelineEvents } from './quality-rows';
import { scheduleRuns } from './schedule';
import { systemFiles } from './systems/files';
import { WORKSPACES } from './workspaces';

/** Writes the sample lakehouse, with a month of history up to `now`, as files that `headwater import` takes. */
export async function writeSampleLakehouse(folder: string, now: Instant): Promise<void> {
  const lakehouse = resolveLakehouse([
    ...reference,
    ...telemetry,
    ...billing,
    ...crm,
    ...analytics,
    ...consumers,
    ...outreach,
    ...resellers,
  ]);
  const runs = scheduleRuns(lakehouse.processes, now);
  const jsonLines = {
    ...lineageRows(lakehouse, runs),
    ...listingRows(lakehouse, runs, now),
    ...lakeflowRows(lakehouse, runs, now),
    pipeline_events: pipelineEvents(runs, now),
    table_results: anomalyResults(runs),
    workspaces: WORKSPACES,
    openlineage_events: runEvents(runs),
  };
  await mkdir(folder, { recursive: true });
  for (const [name, rows] of Object.entries(jsonLines)) {
    await writeFile(
      path.join(folder, `${name}.jsonl`),
      rows.map((row) => `${JSON.stringify(row)}\n`).join(''),
    );
  }
  for (const [name, text] of Object.entries({ ...dashboardFiles(), ...systemFiles(now) }))
    await writeFile(path.join(folder, name), text);
  const sheets = { declared_edges: declaredEdges(lakehouse), declared_aliases: declaredAliases(lakehouse) };
  for (const [name, rows] of Object.entries(sheets)) {
    await writeFile(path.join(folder, `${name}.csv`), stringify(rows, { header: true }));
  }
}
