/** The OpenLineage events of an import: on disk as they are read, and given back in parts, sorted by run. */
import { LRUCache } from 'lru-cache';
import type { Facts } from '@/lib/model/facts';
import { numberOf } from '@/lib/model/hash';
import { nodeKey } from '@/lib/model/names';
import type { Columns } from '@/lib/model/system-tables';
import { formatCount } from '@/lib/model/wording';
import { importAllowance, type Hold } from '@/lib/sources/files/allowance';
import { digestOf, textOf } from '@/lib/sources/openlineage/digest';
import { schemasIn, type ToldEvent } from '@/lib/sources/openlineage/event-facts';
import type { EventBody, LineageEvent } from '@/lib/sources/openlineage/kept-event';
import type { WriteSession } from '@/lib/store/engine';
import { statement } from '@/lib/store/statements';
import type { Transaction } from '@/lib/store/store';
import { takeEvents } from './events';
import type { Spool } from './spool';

const ROWS_AT_ONCE = 4096;
/** A body that was last met longer ago is spooled again. */
const BODIES_REMEMBERED = 200_000;
/** A part ends with the run that fills it, or within that run at twice the size. */
const PART = { events: 10_000, bytes: 4_000_000 };
const EVENTS_A_MESSAGE = 100_000;

const SPOOLED_EVENT: Columns = {
  run_id: 'string',
  process: 'string',
  event_type: 'string',
  event_time: 'bigint',
  body: 'bigint',
  assertions: 'string',
};
const SPOOLED_SCHEMA: Columns = { body: 'bigint', dataset: 'string', digest: 'bigint' };
const STORED_SCHEMA: Columns = { dataset: 'string', event_time: 'bigint' };

type SpooledEvent = {
  run_id: string;
  process: string;
  event_type: LineageEvent['type'];
  event_time: number;
  /** Its place in the spool. */
  body: number;
  assertions: string | null;
};

/** A run is told from all its distinct events at once. */
const allowanceOfRun = (runId: string): Hold =>
  importAllowance('the distinct events of one run', `The run ${runId} has more.`);

export class ImportEvents {
  private count = 0;
  private waiting = 0;
  private hasTables = false;
  private readonly times = { first_time: Infinity, last_time: -Infinity };
  private readonly events: SpooledEvent[] = [];
  private readonly schemas: { body: number; dataset: string; digest: number }[] = [];
  private readonly places = new LRUCache<string, number>({
    maxSize: BODIES_REMEMBERED,
    sizeCalculation: () => 1,
  });

  constructor(
    private readonly scratch: WriteSession,
    private readonly spool: Spool,
    private readonly progress?: (message: string) => void,
  ) {}

  async add({ runId, process, type, time, body, assertions }: LineageEvent): Promise<void> {
    this.times.first_time = Math.min(this.times.first_time, time);
    this.times.last_time = Math.max(this.times.last_time, time);
    this.events.push({
      run_id: runId,
      process,
      event_type: type,
      event_time: time,
      body: this.places.get(digestOf(body)) ?? this.addBody(body),
      assertions: assertions ? JSON.stringify(assertions) : null,
    });
    if (++this.count % EVENTS_A_MESSAGE === 0) this.progress?.(`Read ${formatCount(this.count)} events`);
    this.waiting += 1 + (assertions?.length ?? 0);
    if (this.waiting + this.schemas.length >= ROWS_AT_ONCE) await this.flush();
  }

  private addBody(body: EventBody): number {
    const place = this.spool.add(Buffer.from(textOf(body)));
    this.places.set(digestOf(body), place);
    for (const { name, columns } of schemasIn(body))
      this.schemas.push({ body: place, dataset: nodeKey(name), digest: numberOf(JSON.stringify(columns)) });
    return place;
  }

  private async flush(): Promise<void> {
    const { scratch } = this;
    this.waiting = 0;
    if (!this.hasTables) {
      await scratch.stage('spooled_event', SPOOLED_EVENT, { rows: [] });
      await scratch.stage('spooled_schema', SPOOLED_SCHEMA, { rows: [] });
      this.hasTables = true;
    }
    await scratch.append('spooled_event', SPOOLED_EVENT, this.events.splice(0));
    await scratch.append('spooled_schema', SPOOLED_SCHEMA, this.schemas.splice(0));
  }

  private async *parts(): AsyncGenerator<ToldEvent[]> {
    let part = {
      events: [] as ToldEvent[],
      bodies: new Map<number, { body: EventBody; bytes: number }>(),
      bytes: 0,
    };
    let run: { id: string; bodies: Set<number>; hold: Hold } | undefined;
    for await (const rows of this.scratch.rows(statement('sync/import/spooled-events'))) {
      for (const row of rows as (SpooledEvent & { repeats_schemas: boolean })[]) {
        const fill = Math.max(part.events.length / PART.events, part.bytes / PART.bytes);
        if (fill >= (row.run_id === run?.id ? 2 : 1)) {
          yield part.events;
          part = { events: [], bodies: new Map(), bytes: 0 };
        }
        let known = part.bodies.get(row.body);
        if (!known) {
          const record = this.spool.at(row.body);
          known = { body: JSON.parse(record.toString()) as EventBody, bytes: record.length };
          part.bodies.set(row.body, known);
          part.bytes += known.bytes;
        }
        if (run?.id !== row.run_id)
          run = { id: row.run_id, bodies: new Set(), hold: allowanceOfRun(row.run_id) };
        if (!run.bodies.has(row.body)) run.hold(known.bytes);
        run.bodies.add(row.body);
        part.bytes += row.assertions?.length ?? 0;
        part.events.push({
          runId: row.run_id,
          process: row.process,
          type: row.event_type,
          time: row.event_time,
          body: known.body,
          assertions: row.assertions === null ? undefined : JSON.parse(row.assertions),
          repeatsSchemas: row.repeats_schemas,
        });
      }
    }
    yield part.events;
  }

  /** Stores the events, and gives their facts. A run that spans two parts is told as if they were two batches. */
  async *take(transaction: Transaction): AsyncGenerator<Facts> {
    if (this.count === 0) return;
    await this.flush();
    const rows = transaction.rows(statement('sync/import/stored-schema-times'), this.times);
    await this.scratch.stage('stored_schema', STORED_SCHEMA, { rows });
    let [taken, told] = [0, 0];
    for await (const events of this.parts()) {
      yield await takeEvents(transaction, events);
      if ((taken += events.length) - told < EVENTS_A_MESSAGE) continue;
      this.progress?.(`Staged ${formatCount((told = taken))} of ${formatCount(this.count)} events`);
    }
    if (taken < this.count) throw new Error('The scratch database gave back only some of the events.');
    if (told > 0) this.progress?.('Working out what holds when');
  }
}
