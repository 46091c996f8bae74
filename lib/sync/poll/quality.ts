/** Pipeline events and anomaly results, which are read with the lineage and in the same batches. */
import { HOUR } from '@/lib/model/time';
import { feedsOf } from './activity';
import { findMetastore, noteUnknownMetastore } from './catalogs';
import type { Feed, FeedKind } from './feed';
import type { Pass } from './pass';
import type { TableName } from './source-tables';

export const EVENTS = { stage: 'pipeline_events', sql: 'pipeline-events', time: 'event_time' } as const;
export const ANOMALIES: FeedKind = {
  stage: 'anomalies',
  tables: ['table_results'],
  sql: 'anomalies',
  time: 'event_time',
};

/** A table that was not there is not asked for in every pass, and scans for anomalies are hours apart. */
function isDue(pass: Pass, table: TableName): boolean {
  const last = pass.statusOf(table);
  const { relist, from, to } = pass.options;
  if (!last || last.state === 'failing' || relist || (from ?? to) !== undefined) return true;
  return (last.state === 'ok' && table !== 'table_results') || Date.now() - last.checked_at >= HOUR;
}

async function eventFeeds(pass: Pass, table: TableName): Promise<Feed[]> {
  if (!isDue(pass, table)) return [];
  return feedsOf(pass, [{ ...EVENTS, tables: [table] }], await pass.probe([table]));
}

async function anomalyFeeds(pass: Pass, isHome: boolean): Promise<Feed[]> {
  if (!isDue(pass, 'table_results')) return [];
  const readable = await pass.probe(['table_results']);
  if (readable.size === 0) return [];
  const metastore = await findMetastore(pass.source, await pass.probe(['metastores']), isHome);
  if (metastore === undefined) {
    noteUnknownMetastore(pass, 'table_results');
    return [];
  }
  return feedsOf(pass, [{ ...ANOMALIES, parameters: { metastore } }], readable);
}

/** Published event logs are read with the home source, wherever they are. */
export async function qualityFeeds(pass: Pass, isHome: boolean): Promise<Feed[]> {
  const logs = isHome ? pass.settings.eventLogs : [];
  const feeds = await Promise.all([
    eventFeeds(pass, 'pipeline_events'),
    ...logs.map((place) => eventFeeds(pass.beside(place), 'event_log')),
    anomalyFeeds(pass, isHome).catch((error: unknown) => {
      pass.fail(['table_results'], error);
      return [];
    }),
  ]);
  return feeds.flat();
}
