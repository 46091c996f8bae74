import type { Alerting } from '@/lib/alerts/alerting';
import { Account, type Meter } from '@/lib/store/meter';
import type { Store } from '@/lib/store/store';
import { recordWork, type Work } from '@/lib/store/work-log';

/** What a piece of work tells the work log. */
export interface WorkDone {
  rows?: number;
  newEdges?: number;
  message?: string;
}

interface Logbook {
  alerts: Alerting;
  meter: Meter;
  store: Store;
  inWords(error: unknown): string;
}

/** Runs `work`, and enters its outcome and its warehouse time in the work log. */
export async function logWork<Done extends WorkDone>(
  { alerts, inWords, meter, store }: Logbook,
  kind: string,
  work: () => Promise<Done>,
  wasStopped: () => boolean,
): Promise<Done> {
  const started_at = Date.now();
  const account = new Account();
  const record = (outcome: Work['outcome'], done?: WorkDone): Promise<void> => {
    const ended = { kind, outcome, ended_at: Date.now() };
    // Also if the store is down.
    alerts.heartbeat.note(ended);
    return recordWork(store.engine, ...meter.takeUnlogged(), {
      ...ended,
      started_at,
      message: done?.message ?? null,
      row_count: done?.rows ?? 0,
      new_edges: done?.newEdges ?? 0,
      statements: account.usage.statements,
      warehouse_ms: account.usage.ms,
    });
  };
  const done = await meter.charge(account, work).catch(async (error: unknown) => {
    // If the store is down too, the first failure is the one to tell.
    await record(wasStopped() ? 'stopped' : 'failed', { message: inWords(error) }).catch(() => undefined);
    throw error;
  });
  await record('ok', done);
  return done;
}
