import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { MINUTE } from '@/lib/model/time';
import type { Engine, WriteSession } from './engine';
import { queryAll } from './query';
import { statements } from './statements';

const TERM = 5 * MINUTE;
const RENEW_EVERY = MINUTE;
/** A writer stops this long before its lease ends, to allow for clocks that differ. */
const MARGIN = MINUTE;
const WAIT_AT_MOST = 6 * MINUTE;
const RETRY_EVERY = 3000;

const leaseRow = z.object({ holder: z.string(), clean: z.boolean() });

export interface Lease {
  /** The last writer did not commit, and may have left rows behind. */
  abandoned: boolean;
  /** The same session, but it refuses to write once the lease may have passed to another. */
  guard(session: WriteSession): WriteSession;
}

/** Runs `work` as the only writer of a store that several processes share. */
export async function withLease<Result>(
  engine: Engine,
  work: (lease: Lease) => Promise<Result>,
): Promise<Result> {
  const [take, read, renew, release] = statements('store/lease');
  const holder = randomUUID();
  let expiresAt = 0;

  async function acquire(): Promise<boolean> {
    for (const giveUpAt = Date.now() + WAIT_AT_MOST; Date.now() < giveUpAt; await sleep(RETRY_EVERY)) {
      expiresAt = Date.now() + TERM;
      await engine.run(take, { holder, now: Date.now(), expires_at: expiresAt });
      const [lease] = await queryAll(engine, read, {}, leaseRow);
      if (lease.holder === holder) return !lease.clean;
    }
    throw new Problem(
      'store_busy',
      'Another Headwater process is writing to this store. Try again when it is done.',
    );
  }

  function guarded<Arguments extends unknown[]>(
    write: (...values: Arguments) => Promise<void>,
  ): (...values: Arguments) => Promise<void> {
    return async (...values) => {
      if (Date.now() > expiresAt - MARGIN) {
        throw new Problem(
          'store_busy',
          'The right to write to the store could not be renewed, so nothing was stored.',
        );
      }
      await write(...values);
    };
  }

  const abandoned = await acquire();
  let renewing = Promise.resolve();
  const timer = setInterval(() => {
    renewing = renewing.then(async () => {
      const until = Date.now() + TERM;
      // A failed renewal is tried again, and the guard stops the writer if none succeeds in time.
      await engine.run(renew, { holder, expires_at: until }).then(
        () => (expiresAt = Date.now() < expiresAt - MARGIN ? until : expiresAt),
        () => undefined,
      );
    });
  }, RENEW_EVERY);

  let clean = false;
  try {
    const result = await work({
      abandoned,
      guard: (session) => ({
        rows: session.rows.bind(session),
        integers: session.integers.bind(session),
        run: guarded(session.run.bind(session)),
        append: guarded(session.append.bind(session)),
        stage: guarded(session.stage.bind(session)),
      }),
    });
    clean = true;
    return result;
  } finally {
    clearInterval(timer);
    await renewing;
    // A lease that cannot be given back runs out by itself.
    await engine.run(release, { holder, clean }).catch(() => undefined);
  }
}
