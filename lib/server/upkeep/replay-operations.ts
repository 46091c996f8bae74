import { z } from 'zod';
import type { REPLAY_OPERATIONS, Replay } from '@/lib/answers/shapes/replay';
import { DAY, formatDate, formatTime, parseTime, type Instant } from '@/lib/model/time';
import { counted, formatCount } from '@/lib/model/wording';
import type { Perform } from '@/lib/server/perform';
import { inMetastore } from '@/lib/sources/sql/stored-text';
import { queryAll, readerOf } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { work as workRow } from '@/lib/store/work-log';
import { progressOf, type ReplayRecord } from '@/lib/sync/replay/record';
import { bodiesOf, unreadEvents } from '@/lib/sync/unread/events';
import {
  countUnreadTexts,
  countWithoutText,
  unreadTexts,
  type UnreadText,
} from '@/lib/sync/unread/statements';
import { reconciliationOf } from './reconciliation';
import { MAX_FAILURES } from './replays';

const EXCERPT_LENGTH = 4000;

const REASONS: Record<UnreadText['problem'], string> = {
  syntax: 'Its SQL could not be parsed.',
  too_large: 'Its lineage is too large to store.',
  fault: 'The SQL reader failed on it, or ran out of memory.',
};

const instantOf = (text: string | undefined): Instant | undefined =>
  text === undefined ? undefined : parseTime(text);
const briefly = (time: Instant): string =>
  time % DAY === 0 ? formatDate(time) : `${formatTime(time).slice(0, 16).replace('T', ' ')} UTC`;

function summaryOf(record: ReplayRecord): string {
  const { state, onlyMissing, from, to, failures, report } = record;
  const percent = `${Math.floor(100 * progressOf(record))}%`;
  const outcome = {
    running: `is at ${percent}`,
    done: 'is done',
    cancelled: `was cancelled at ${percent}`,
    failed: `failed at ${percent}${failures < MAX_FAILURES ? ', and a server will try again' : ''}`,
  }[state];
  return (
    `The ${onlyMissing ? 'reconciliation' : 'replay'} from ${briefly(from)} to ${briefly(to)} ${outcome}: ` +
    `${counted(report.rows, 'lineage row')} read, ${counted(report.newEdges, 'new edge')}.`
  );
}

function shown(record: ReplayRecord): Replay {
  const { id, state, error, report } = record;
  return {
    id,
    summary: summaryOf(record),
    state,
    only_missing: record.onlyMissing,
    from: formatTime(record.from),
    to: formatTime(record.to),
    progress: progressOf(record),
    started_at: formatTime(record.startedAt),
    updated_at: formatTime(record.updatedAt),
    error,
    report,
  };
}

const nounOf = (what: string): string => what.slice(0, -1);

export const PERFORM_REPLAY: { [Name in keyof typeof REPLAY_OPERATIONS]: Perform<Name> } = {
  async replay({ replays }) {
    const record = await replays.latest();
    return { replay: record ? shown(record) : null };
  },

  async 'start-replay'({ replays, records }, viewer, input) {
    const asked = { from: instantOf(input.from), to: instantOf(input.to), onlyMissing: input.only_missing };
    const range = [asked.from, asked.to].flatMap((time) => (time === undefined ? [] : formatTime(time)));
    const [subject, detail] = [
      range.join(' to ') || 'system tables',
      asked.onlyMissing ? 'reconcile' : 'replay',
    ];
    return {
      replay: shown(
        await records.audit.recordChange(viewer, 'sync', subject, () => replays.start(asked), detail),
      ),
    };
  },

  async 'resume-replay'({ replays, records }, viewer) {
    const resume = (): Promise<ReplayRecord> => replays.resume();
    return {
      replay: shown(await records.audit.recordChange(viewer, 'sync', 'the replay', resume, 'resume')),
    };
  },

  async 'cancel-replay'({ replays, records }, viewer) {
    const cancel = (): Promise<ReplayRecord> => replays.cancel();
    return {
      replay: shown(await records.audit.recordChange(viewer, 'sync', 'the replay', cancel, 'cancel')),
    };
  },

  reconciliation: (service, _viewer, { days }, signal) => reconciliationOf(service, days, signal),

  async 'sync-history'({ store }, _viewer, { show, limit, offset }, signal) {
    const query = statement('sync/replay/history', { limit: String(limit), offset: String(offset) });
    const rows = await queryAll(
      readerOf(store.engine, signal),
      query,
      { show },
      workRow.extend({ total: z.number() }),
    );
    return {
      total: rows[0]?.total ?? 0,
      work: rows.map((row) => ({
        kind: row.kind,
        started_at: formatTime(row.started_at),
        duration_ms: row.ended_at - row.started_at,
        outcome: row.outcome,
        rows: row.row_count,
        new_edges: row.new_edges,
        statements: row.statements,
        warehouse_ms: row.warehouse_ms,
        message: row.message,
      })),
    };
  },

  async 'unread-events'({ store }, _viewer, { limit, offset }, signal) {
    const reader = readerOf(store.engine, signal);
    const all = await unreadEvents(reader);
    const page = all.slice(offset, offset + limit);
    const bodies = await bodiesOf(
      reader,
      page.map(({ id }) => id),
      EXCERPT_LENGTH,
    );
    return {
      total: all.length,
      events: page.map(({ id, origin, sender, reason, kept_at, tried_by }) => ({
        id,
        origin,
        sender,
        reason,
        kept_at: formatTime(kept_at),
        tried_by,
        excerpt: bodies.get(id) ?? null,
      })),
    };
  },

  async 'unread-statements'({ store }, _viewer, { limit, offset }, signal) {
    const reader = readerOf(store.engine, signal);
    const [page, without_text] = await Promise.all([
      unreadTexts(reader, limit, offset, EXCERPT_LENGTH),
      countWithoutText(reader),
    ]);
    return {
      total: page[0]?.total ?? (offset > 0 ? await countUnreadTexts(reader) : 0),
      without_text,
      statements: page.map(
        ({ id, problem, metastore, target, times, last_seen, statement_id, tried_by, excerpt }) => ({
          id,
          target: inMetastore(metastore, target),
          reason: REASONS[problem],
          times,
          last_seen: last_seen === null ? null : formatTime(last_seen),
          statement_id,
          tried_by,
          excerpt,
        }),
      ),
    };
  },

  async 'retry-unread'({ unread: things, records }, viewer, { what, ids }) {
    const retry = (): ReturnType<typeof things.retry> => things.retry(what, ids);
    const { read, unread } = await records.audit.recordChange(
      viewer,
      'retry',
      `unread ${what}`,
      retry,
      ids?.join(', '),
    );
    return {
      summary: `Read ${counted(read, nounOf(what))}. Still unread: ${formatCount(unread)}.`,
      read,
      unread,
    };
  },

  async 'discard-unread'({ unread, records }, viewer, { what, ids }) {
    const discard = (): Promise<number> => unread.discard(what, ids === 'all' ? undefined : ids);
    const discarded = await records.audit.recordChange(
      viewer,
      'discard',
      `unread ${what}`,
      discard,
      [ids].flat().join(', '),
    );
    return { summary: `Discarded ${counted(discarded, nounOf(what))}.`, discarded };
  },
};
