/** What Prometheus is told of the store. No label holds a name from the lakehouse, or anybody's text. */
import { z } from 'zod';
import type { Lineage } from '@/lib/graph/lineage';
import type { SourceLag } from '@/lib/model/freshness';
import type { Instant } from '@/lib/model/time';
import type { Session } from '@/lib/store/engine';
import { lagsOf, latestSamples, type LagSample } from '@/lib/store/lag';
import { figureOf, latestMeasurements, type Measurement } from '@/lib/store/measurements';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { lastWork, type LastEnded } from '@/lib/store/work-log';

const inboxSize = z.object({ events: z.number(), oldest: z.number().nullable() });

export interface Vitals {
  readAt: Instant;
  work: LastEnded[];
  measurements: Measurement[];
  lags: LagSample[];
  inbox: z.infer<typeof inboxSize>;
}

export async function readVitals(session: Session): Promise<Vitals> {
  const [work, measurements, lags, [inbox]] = await Promise.all([
    lastWork(session),
    latestMeasurements(session),
    latestSamples(session),
    queryAll(session, statement('queries/health/inbox-size'), {}, inboxSize),
  ]);
  return { readAt: Date.now(), work, measurements, lags, inbox };
}

/** A null value is left out, since zero would say something. */
export type Sample = [value: number | null | undefined, labels?: Record<string, string>];

export interface GaugeOf<Subject> {
  help: string;
  labels?: string[];
  read(subject: Subject): Sample[];
}

const seconds = (ms: number | null | undefined): number | null => (typeof ms === 'number' ? ms / 1000 : null);

function lastSync({ work }: Vitals, outcome: LastEnded['outcome']): Instant | undefined {
  return work.find((last) => last.kind === 'sync' && last.outcome === outcome)?.ended_at;
}

function measured({ measurements }: Vitals, name: Measurement['name']): number | null {
  const last = measurements.find((each) => each.name === name);
  return last ? figureOf(last) : null;
}

function lags({ lags: samples, inbox, readAt }: Vitals, { sources }: Lineage): SourceLag[] {
  const now = Date.now();
  // An event that waited then has probably been read since, so its wait does not go on growing.
  return lagsOf(samples, sources, now, inbox.oldest === null ? null : inbox.oldest + now - readAt);
}

export const STORE_GAUGES: Record<string, GaugeOf<{ vitals: Vitals; lineage: Lineage }>> = {
  store_read_timestamp_seconds: {
    help: 'When the figures that come from the store were read.',
    read: ({ vitals }) => [[seconds(vitals.readAt)]],
  },
  sync_age_seconds: {
    help: 'The time since the last sync pass that succeeded.',
    read({ vitals }) {
      const ended = lastSync(vitals, 'ok');
      return [[ended && seconds(Date.now() - ended)]];
    },
  },
  sync_failing: {
    help: '1 if the last sync pass failed, and 0 if it succeeded.',
    read({ vitals }) {
      const [ok = 0, failed = 0] = [lastSync(vitals, 'ok'), lastSync(vitals, 'failed')];
      return [[ok + failed === 0 ? null : Number(failed > ok)]];
    },
  },
  work_last_end_timestamp_seconds: {
    help: 'When each kind of work last had each outcome.',
    labels: ['kind', 'outcome'],
    read: ({ vitals }) => vitals.work.map(({ ended_at, ...labels }) => [seconds(ended_at), labels]),
  },
  lag_seconds: {
    help: "The delay of each source's last news: the source's part, and Headwater's.",
    labels: ['source', 'part'],
    read: ({ vitals, lineage }) =>
      lags(vitals, lineage).flatMap(({ source, sourceMs, ownMs }): Sample[] => [
        [seconds(sourceMs), { source, part: 'source' }],
        [seconds(ownMs), { source, part: 'headwater' }],
      ]),
  },
  behind_seconds: {
    help: 'How long news of each source may have been waiting for Headwater.',
    labels: ['source'],
    read: ({ vitals, lineage }) =>
      lags(vitals, lineage).map(({ source, behindMs }) => [seconds(behindMs), { source }]),
  },
  inbox_events: {
    help: 'Pushed events that were acknowledged and are not yet in the graph.',
    read: ({ vitals }) => [[vitals.inbox.events]],
  },
  column_coverage_ratio: {
    help: 'The share of columns whose source is known.',
    labels: ['datasets'],
    read: ({ vitals }) => [
      [measured(vitals, 'coverage'), { datasets: 'all' }],
      [measured(vitals, 'critical_coverage'), { datasets: 'critical' }],
    ],
  },
  orphan_columns_ratio: {
    help: 'The share of columns with no lineage at all.',
    read: ({ vitals }) => [[measured(vitals, 'orphan_columns')]],
  },
  sql_read_ratio: {
    help: "The share of a day's writes whose SQL was read whole.",
    read: ({ vitals }) => [[measured(vitals, 'sql_read')]],
  },
  storage_bytes: {
    help: 'The size of the store.',
    read: ({ vitals }) => [[measured(vitals, 'storage_bytes')]],
  },
};

export const GRAPH_GAUGES: Record<string, GaugeOf<Lineage>> = {
  index_state: {
    help: '1 for the state that the resident index is in.',
    labels: ['state'],
    read: ({ indexState }) =>
      ['loading', 'ready', 'off'].map((state) => [Number(state === indexState), { state }]),
  },
  sources: {
    help: 'How many sources are in each state.',
    labels: ['state'],
    read: ({ sources }) =>
      ['ok', 'missing', 'failing'].map((state) => [
        sources.filter((each) => each.state === state).length,
        { state },
      ]),
  },
  store_version: { help: 'The last batch that the answers include.', read: ({ head }) => [[head.version]] },
  newest_event_timestamp_seconds: {
    help: 'The time of the newest lineage.',
    read: ({ head }) => [[seconds(head.newest_event)]],
  },
};
