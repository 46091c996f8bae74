/** The parts of the job's script that read rows with a time. */
import { DAY } from '@/lib/model/time';
import { script, statement } from '@/lib/store/statements';
import { PERIOD } from '@/lib/sync/ledger/ledger';
import { hashedValues, periodIn } from '@/lib/sync/ledger/survey';
import { DAILY_OVERLAP, LINEAGE_FEEDS, LONGEST_SLICE } from '@/lib/sync/poll/activity';
import type { FeedKind } from '@/lib/sync/poll/feed';
import { readingText } from '@/lib/sync/poll/pass';
import { ANOMALIES, EVENTS } from '@/lib/sync/poll/quality';
import type { SourceCatalog, SyncSettings } from '@/lib/sync/poll/settings';
import { previewOf } from '@/lib/sync/poll/source-tables';
import { type JobReading, onlyIf } from './batch';
import { JobTable, withOptionalColumns } from './job-table';
import { arrayOf, bind, literal } from './variables';

type Kind = Omit<FeedKind, 'tables'>;

export interface JobFeed extends JobReading {
  /** From when it is read; null if it is not. */
  start: string;
  setStart: string;
  noteSlice: string;
}

function feedOf(kind: Kind, tables: JobTable[], settings: SyncSettings): JobFeed {
  const { stage } = kind;
  const { key } = tables[0];
  const [has, start] = [`:has_${key}`, `:start_${key}`];
  const can = tables.map((table) => table.can).join(' AND ');
  const isInSlice = `${can} AND ${start} < :slice_to AND :slice_from < :slice_to`;

  const from = `greatest(:slice_from, ${start})`;
  const dayOf = (time: string): string => `date_from_unix_date(CAST((${time}) DIV ${DAY} AS INT))`;
  const range: Record<string, string> = {
    from_time: `timestamp_millis(${from})`,
    first_day: dayOf(from),
    to_time: 'timestamp_millis(:slice_to)',
    last_day: dayOf(':slice_to - 1'),
  };
  const queries = tables.map(({ query }) =>
    bind(statement(`sync/source/${kind.sql}`, { source: query }).text, (name) => range[name]),
  );

  const period = periodIn(kind);
  const counts = queries.map((query, at) =>
    statement('sync/source/period-count', { number: String(at), period, values: hashedValues(stage), query }),
  );
  const claimed: Record<string, string> = { from_period: from, to_time: ':slice_to' };
  const duePeriods = script('native/due-periods', {
    feed: literal(key),
    stage: literal(stage),
    sources: arrayOf(tables.map(({ name }) => name)),
    counts: counts.map(({ text }) => text).join(' UNION ALL '),
    claims: bind(statement('sync/ledger/claims').text, (name) => claimed[name]),
  });
  const count = withOptionalColumns(
    tables,
    `${duePeriods}\nSET ${has} = array_contains(:due.feed, ${literal(key)});`,
  );

  const periods = `SELECT period FROM (SELECT inline(:due)) due WHERE feed = ${literal(key)}`;
  const rows = readingText({
    stage,
    parameters: {},
    queries: queries.map((query) => statement('sync/ledger/in-periods', { period, periods, query }).text),
  });
  const starts = tables.map((table) =>
    script('native/start', {
      mark: table.status('read_until'),
      look_back: String(settings.lookBack),
      overlap: String(settings.overlap),
      daily_overlap: String(Math.max(settings.overlap, DAILY_OVERLAP)),
    }),
  );
  return {
    stage,
    tables,
    has,
    start,
    query:
      stage === 'query_history'
        ? statement('sync/sql/keyed-history', { history: rows, salt: 'NULL' }).text
        : rows,
    survey: script('native/survey', {
      has,
      count,
      is_due: `${isInSlice} AND NOT :is_long`,
      can_shrink: `:slice_to - :slice_from > ${PERIOD}`,
      shrink: ':is_long',
      // Lineage is counted once more with no handler, so that the run ends with the error itself.
      give_up: stage === 'lineage' ? count : `${tables[0].fail()}\nSET :slice_length = ${LONGEST_SLICE};`,
    }),
    setStart: `SET ${start} = CASE WHEN ${can} THEN least(${starts.join(', ')}, :end_time) DIV ${PERIOD} * ${PERIOD} END;`,
    noteSlice: onlyIf(isInSlice, tables.map((table) => table.noteRead(':slice_to')).join('\n')),
  };
}

/** Anomalies are not among the `probes`, since they are read only with a listing. */
export function jobFeeds(
  place: SourceCatalog,
  anomalies: JobTable,
  settings: SyncSettings,
): { feeds: JobFeed[]; probes: string[] } {
  const events = new JobTable(place, 'pipeline_events');
  const previewPlace = previewOf(place, 'pipeline_events');
  const previews = previewPlace ? [new JobTable(place, 'pipeline_events', 'preview', previewPlace)] : [];
  const logs = (place === settings.sources[0] ? settings.eventLogs : []).map(
    (log, at) => new JobTable(log, 'event_log', `log_${at}`),
  );
  const lineage = LINEAGE_FEEDS.map((kind) => {
    const tables = kind.tables.map((table) => new JobTable(place, table));
    return feedOf(kind, tables, settings);
  });
  return {
    feeds: [
      ...lineage,
      ...[events, ...previews, ...logs].map((table) => feedOf(EVENTS, [table], settings)),
      feedOf(ANOMALIES, [anomalies], settings),
    ],
    probes: [
      ...[...lineage.flatMap(({ tables }) => tables), events, ...logs].map((table) => table.probe()),
      ...previews.map((table) => onlyIf(`NOT ${events.can}`, table.probe())),
    ],
  };
}
