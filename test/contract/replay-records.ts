/** The statements of reconciliation, replay and unread things, for a store that has been synced. None makes a batch. */
import { expect } from 'vitest';
import { unrestricted } from '@/lib/access/viewer';
import { DAY, startOfDay } from '@/lib/model/time';
import type { Service } from '@/lib/server/service';
import { PERFORM_REPLAY } from '@/lib/server/upkeep/replay-operations';
import type { Store } from '@/lib/store/store';
import { recordWork } from '@/lib/store/work-log';
import { checksSince, DayRecorder, takenSince } from '@/lib/sync/ledger/days';
import type { Rereading } from '@/lib/sync/poll/rereading';
import type { SyncOptions, SyncReport, SyncSettings } from '@/lib/sync/poll/sync';
import { changeReplay, readReplay, type ReplayRecord } from '@/lib/sync/replay/record';
import {
  bodiesOf,
  forgetEvents,
  refusedEvent,
  RELEASE,
  UNREAD_EVENT,
  unreadEvents,
} from '@/lib/sync/unread/events';
import { retryEvents } from '@/lib/sync/unread/retry';
import { countWithoutText, unreadTexts } from '@/lib/sync/unread/statements';

type Poll = (options: SyncOptions, after: number) => Promise<SyncReport>;

async function expectReconciledDay({ engine }: Store, settings: SyncSettings, poll: Poll) {
  const today = { from: startOfDay(Date.now()), to: Date.now() };
  const recorder = new DayRecorder(engine, settings, today.to);
  const rereading: Rereading = {
    trustedAfter: 0,
    rangesOf: () => [today],
    finished: async (stretch) => (await recorder.add(stretch)) > 0,
  };
  expect(await poll({ ...today, rereading }, 0)).toMatchObject({ batches: 0 });
  const ofColumns = <Row extends { source: string }>(rows: Row[]) =>
    rows.filter(({ source }) => source.endsWith('column_lineage'));
  expect(ofColumns(await checksSince(engine, today.from - DAY))).toMatchObject([
    { day: today.from, is_whole: true, source_rows: 3, taken_rows: 3, late_rows: 0 },
  ]);
  expect(ofColumns(await takenSince(engine, today.from))).toMatchObject([{ day: today.from, taken_rows: 3 }]);
}

async function expectReplayRecord({ engine }: Store) {
  const report = { batches: 0, rows: 0, newWrites: 0, newColumns: 0, newEdges: 0, gaps: ["o'clock \\ \n"] };
  const record: ReplayRecord = {
    ...{ id: 'r', asked: '[1]', onlyMissing: false, from: 1, to: 2, trustedAfter: 0, reached: { system: 1 } },
    ...{ state: 'done', startedAt: 1, updatedAt: 1, failures: 0, error: null, report },
  };
  await changeReplay(engine, () => record);
  expect(await readReplay(engine)).toEqual(record);
}

async function expectUnread(store: Store) {
  const { engine } = store;
  const event = refusedEvent({ eventTime: 'soon' }, 'push', 'airflow');
  await engine.append('unread_event', UNREAD_EVENT, [{ ...event, tried_by: '0.0.0' }]);
  expect(await retryEvents(store, [{ ...event, tried_by: '0.0.0' }])).toEqual({ read: 0, unread: 1 });
  expect(await unreadEvents(engine)).toMatchObject([{ reason: event.reason, tried_by: RELEASE }]);
  await forgetEvents(engine, [event.id]);
  expect((await bodiesOf(engine, [event.id])).size).toBe(0);
  expect([await unreadTexts(engine, 10, 0, 100), await countWithoutText(engine)]).toEqual([[], 0]);
}

async function expectHistory(store: Store) {
  const idle = { started_at: 1, message: null, row_count: 0, new_edges: 0, statements: 0, warehouse_ms: 0 };
  await recordWork(
    store.engine,
    ...['replay', 'sync', 'questions', 'prune'].map((kind, ended_at) => ({
      ...idle,
      kind,
      ended_at,
      outcome: 'ok' as const,
    })),
  );
  const input = { show: 'busy', limit: 1, offset: 1 } as const;
  const page = await PERFORM_REPLAY['sync-history'](
    { store } as Service,
    unrestricted('test', 'owner'),
    input,
  );
  expect(page).toMatchObject({ total: 2, work: [{ kind: 'replay' }] });
}

export async function expectReplayRecords(store: Store, settings: SyncSettings, poll: Poll): Promise<void> {
  await expectReconciledDay(store, settings, poll);
  await expectReplayRecord(store);
  await expectUnread(store);
  await expectHistory(store);
}
