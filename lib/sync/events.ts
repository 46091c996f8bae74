import { z } from 'zod';
import { chunksOf } from '@/lib/model/chunks';
import type { Facts } from '@/lib/model/facts';
import { numberOf } from '@/lib/model/hash';
import { groupBy } from '@/lib/model/multimap';
import type { Columns } from '@/lib/model/system-tables';
import { pause } from '@/lib/model/turns';
import { digestOf, textOf } from '@/lib/sources/openlineage/digest';
import type { ToldEvent } from '@/lib/sources/openlineage/event-facts';
import {
  eventBody,
  eventType,
  type EventBody,
  type LineageEvent,
} from '@/lib/sources/openlineage/kept-event';
import { RunFacts } from '@/lib/sources/openlineage/run-facts';
import type { Row } from '@/lib/store/engine';
import { idLists, queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Transaction } from '@/lib/store/store';

const DIGESTS_PER_STATEMENT = 20_000;

const RUN_EVENT: Columns = {
  run_key: 'bigint',
  run_id: 'string',
  process: 'string',
  event_type: 'string',
  event_time: 'bigint',
  body_digest: 'string',
  version: 'bigint',
};
const RUN_EVENT_BODY: Columns = { digest: 'string', body: 'string', version: 'bigint' };

/** The stored events of a run that differ only in time. */
const repeats = z.object({
  run_id: z.string(),
  process: z.string(),
  event_type: eventType,
  body_digest: z.string(),
  first_time: z.number(),
  last_time: z.number(),
});
type Repeats = z.infer<typeof repeats>;

const storedBody = z.object({ digest: z.string(), body: z.string() });

async function loadRepeats(transaction: Transaction, runKeys: Map<string, number>): Promise<Repeats[]> {
  const found: Repeats[][] = [];
  for (const run_keys of idLists([...runKeys.values()])) {
    found.push(await queryAll(transaction, statement('sync/events/stored-events'), { run_keys }, repeats));
  }
  return found.flat().filter(({ run_id }) => runKeys.has(run_id));
}

/** The texts of those that are stored. */
async function loadBodies(transaction: Transaction, wanted: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const some of chunksOf(wanted, DIGESTS_PER_STATEMENT)) {
    const digests = some.join(',');
    const rows = await queryAll(transaction, statement('sync/events/stored-bodies'), { digests }, storedBody);
    for (const { digest, body } of rows) texts.set(digest, body);
  }
  return texts;
}

function firstAndLast(stored: Repeats, bodies: Map<string, EventBody>): LineageEvent[] {
  const { run_id: runId, process, event_type: type, body_digest: digest } = stored;
  const body = bodies.get(digest);
  if (!body) throw new Error(`The store lacks the body ${digest} of an event of run ${runId}`);
  return [...new Set([stored.first_time, stored.last_time])].map((time) => ({
    runId,
    process,
    type,
    time,
    body,
  }));
}

/**
 * Stores the events and returns their facts, each run told together with its earlier events. The caller folds
 * them in the same transaction.
 */
export async function takeEvents(transaction: Transaction, events: ToldEvent[]): Promise<Facts> {
  const { version } = transaction;
  const runs = groupBy(events, ({ runId }) => runId);
  const runKeys = new Map(Array.from(runs.keys(), (runId) => [runId, numberOf(runId)]));
  const bodies = new Map(events.map(({ body }) => [digestOf(body), body]));
  const stored = await loadRepeats(transaction, runKeys);
  const texts = await loadBodies(transaction, [
    ...new Set([...bodies.keys(), ...stored.map((row) => row.body_digest)]),
  ]);
  const newBodies = [...bodies].flatMap(([digest, body]) =>
    texts.has(digest) ? [] : { digest, body: textOf(body), version },
  );
  for (const [digest, text] of texts)
    if (!bodies.has(digest)) bodies.set(digest, eventBody.parse(JSON.parse(text)));
  const known = new Map(
    stored.map((row) => [[row.run_id, row.process, row.event_type, row.body_digest].join('\n'), row]),
  );

  const newEvents = new Map<string, Row>();
  for (const { runId, process, type, time, body } of events) {
    const digest = digestOf(body);
    const key = [runId, process, type, digest].join('\n');
    const same = known.get(key);
    // Between two of its kind, an event adds nothing to its run.
    if (same && same.first_time <= time && time <= same.last_time) continue;
    newEvents.set(`${key}\n${time}`, {
      run_key: runKeys.get(runId),
      run_id: runId,
      process,
      event_type: type,
      event_time: time,
      body_digest: digest,
      version,
    });
  }
  if (newBodies.length > 0) await transaction.append('run_event_body', RUN_EVENT_BODY, newBodies);
  if (newEvents.size > 0) await transaction.append('run_event', RUN_EVENT, [...newEvents.values()]);

  const facts = new RunFacts();
  const storedOf = groupBy(stored, ({ run_id }) => run_id);
  for (const [runId, own] of runs) {
    facts.add(
      own,
      storedOf.get(runId)?.flatMap((row) => firstAndLast(row, bodies)),
    );
    await pause();
  }
  return facts.all();
}
