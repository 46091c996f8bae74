import { isDeepStrictEqual } from 'node:util';
import { joinedTimes, NO_TIMES, readNodeTimes } from '@/lib/graph/node-times';
import { pause } from '@/lib/model/turns';
import type { Instant } from '@/lib/model/time';
import type { Parameters, Session } from '@/lib/store/engine';
import { idLists } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { joinedSlices, readSlices, type Slices } from './slices';

/** A version of the store, and the time up to which its rows count. */
export type Point = { version: number; at: Instant };

/** The parameters of a statement that reads what has come from one point to another. */
export const between = (from: Point, to: Point): Parameters => ({
  ...to,
  since: from.version,
  known_at: from.at,
});

/** One kind of thing about scopes, read for each when it is first needed. */
class Part<Known> {
  readonly known = new Map<number, Known>();

  constructor(
    private readonly read: (scopes: string) => Promise<Map<number, Known>>,
    private readonly nothing: Known,
  ) {}

  async load(scopes: number[]): Promise<void> {
    const wanted = scopes.filter((scope) => !this.known.has(scope));
    const found = new Map<number, Known>();
    for (const list of idLists(wanted)) for (const entry of await this.read(list)) found.set(...entry);
    for (const scope of wanted) this.known.set(scope, found.get(scope) ?? this.nothing);
  }

  of(scope: number): Known {
    return this.known.get(scope) ?? this.nothing;
  }

  /** Takes over what an earlier one knows. `join` gives undefined for a scope that must be read again. */
  async inherit<Added>(
    earlier: Part<Known>,
    added: Map<number, Added>,
    join: (known: Known, added: Added) => Known | undefined,
  ): Promise<void> {
    for (const [scope, known] of earlier.known) {
      const more = added.get(scope);
      const all = more === undefined ? known : join(known, more);
      if (all !== undefined) this.known.set(scope, all);
      if (more !== undefined) await pause();
    }
  }
}

/** What has happened to the log from one point to the next. */
export interface LogNews {
  /** The scopes that were written or replaced, or that gained or lost an early write. */
  touched: number[];
  /** A replacement that was known may have been taken back. */
  hasRetractions: boolean;
}

/** What audits have needed of the log of writes, as of one point. The next starts from it, and reads only what is new. */
export class WriteLog {
  /** All but the early ones. */
  readonly writes: Part<Slices[]>;
  /** Those whose SQL was not read, by process. */
  readonly unread: Part<Slices[]>;
  readonly replacements: Part<Float64Array>;
  /** They are few, and go without a trace, so each log reads them all anew. */
  private early: Map<number, Slices[]> | undefined;

  constructor(
    private readonly session: Session,
    readonly point: Point,
  ) {
    const replaced = statement('queries/personal/replacements');
    const slicesBy = (query: 'writes' | 'unread-writes'): Part<Slices[]> =>
      new Part(async (scopes) => {
        // First, so that the next log misses any early write that this read has seen and that goes.
        await this.loadEarly();
        return readSlices(session, query, { ...point, scopes });
      }, []);
    this.writes = slicesBy('writes');
    this.unread = slicesBy('unread-writes');
    this.replacements = new Part(
      (scopes) => readNodeTimes(session.integers(replaced, { ...point, scopes })),
      NO_TIMES,
    );
  }

  private async loadEarly(): Promise<Map<number, Slices[]>> {
    const early = this.early ?? (await readSlices(this.session, 'early-writes', this.point));
    return (this.early ??= early);
  }

  /** Of a scope whose `writes` are loaded, with the early ones. */
  writesTo(scope: number): Slices[] {
    return this.writes.of(scope).concat(this.early?.get(scope) ?? []);
  }

  /** To a point that is no earlier in version or time. */
  async advanced(point: Point): Promise<{ log: WriteLog; news: LogNews }> {
    const { session } = this;
    const range = between(this.point, point);
    const log = new WriteLog(session, point);
    const [wasEarly, isEarly, written, replaced] = await Promise.all([
      this.loadEarly(),
      log.loadEarly(),
      readSlices(session, 'new-writes', range),
      readNodeTimes(session.integers(statement('queries/personal/new-replacements'), range)),
    ]);
    const unsettled = [...wasEarly.keys(), ...isEarly.keys()].filter(
      (scope) => !isDeepStrictEqual(wasEarly.get(scope), isEarly.get(scope)),
    );
    const changed = new Map([...written.keys(), ...unsettled].map((scope) => [scope, true]));
    const news = { touched: [...changed.keys(), ...replaced.keys()], hasRetractions: false };
    await log.writes.inherit(this.writes, written, (known, more) => joinedSlices([...known, ...more]));
    // A new row may be the SQL of an old write.
    await log.unread.inherit(this.unread, changed, () => undefined);
    await log.replacements.inherit(this.replacements, replaced, (known, more) => {
      if (more[0] >= 0) return joinedTimes([known, more]);
      news.hasRetractions = true;
    });
    return { log, news };
  }
}
