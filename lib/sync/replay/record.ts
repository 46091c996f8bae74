/** The latest replay, kept in the store so that any process can show it, stop it or go on with it. */
import { z } from 'zod';
import { syncReport } from '@/lib/model/sync-report';
import type { Session } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { statements } from '@/lib/store/statements';

const count = z.number();

const record = z.object({
  id: z.string(),
  /** The range as it was given, by which the same command is known again. */
  asked: z.string(),
  onlyMissing: z.boolean(),
  from: z.number(),
  to: z.number(),
  /** What batches after this version took is not read again. */
  trustedAfter: z.number(),
  /** By source catalog, the time before which all is read. */
  reached: z.record(z.string(), z.number()),
  state: z.enum(['running', 'done', 'failed', 'cancelled']),
  startedAt: z.number(),
  updatedAt: z.number(),
  /** Since it last got any further. */
  failures: count,
  error: z.string().nullable(),
  report: syncReport,
});
export type ReplayRecord = z.infer<typeof record>;

export function progressOf({ state, from, to, reached }: ReplayRecord): number {
  if (state === 'done') return 1;
  const times = Object.values(reached);
  return times.reduce((sum, time) => sum + (time - from) / (to - from), 0) / times.length;
}

async function storedText(session: Session): Promise<string> {
  const [row] = await queryAll(
    session,
    statements('sync/replay/record')[0],
    {},
    z.object({ record: z.string() }),
  );
  return row.record;
}

const parsed = (text: string): ReplayRecord | undefined =>
  text ? record.parse(JSON.parse(text)) : undefined;

export async function readReplay(session: Session): Promise<ReplayRecord | undefined> {
  return parsed(await storedText(session));
}

/** Applies `change` to the record as it then stands, again if another process comes between. */
export async function changeReplay<Next extends ReplayRecord | undefined>(
  session: Session,
  change: (current: ReplayRecord | undefined) => Next,
): Promise<Next> {
  for (let expected = await storedText(session); ;) {
    const current = parsed(expected);
    const changed = change(current);
    if (changed === current) return changed;
    const next = JSON.stringify(changed);
    await session.run(statements('sync/replay/record')[1], { expected, next });
    expected = await storedText(session);
    if (expected === next) return changed;
  }
}
