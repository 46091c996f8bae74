import { addTo } from '@/lib/model/multimap';
import { firstAfter, type Instant } from '@/lib/model/time';
import type { Ground } from './ground';
import type { Interval } from './periods';
import type { WriteLog } from './write-log';

/** The writes of one process with one list of links, whose SQL was not read. */
export interface Unread {
  process: number;
  links: string;
  times: Interval[];
  /** The rows of one of them are still there. */
  isKept: boolean;
}

/** The log of writes as an audit asks about it: by link and canonical dataset. Load a dataset before asking. */
export class LinkWrites {
  private readonly slices = new Map<number, Map<number, Float64Array[]>>();
  private readonly emptyings = new Map<number, Float64Array>();

  constructor(
    private readonly ground: Ground,
    readonly log: WriteLog,
  ) {}

  private scopesOf(datasets: number[]): number[] {
    return datasets.flatMap((dataset) => this.ground.lineage.nodes.members(dataset));
  }

  loadReplacements(datasets: number[]): Promise<void> {
    return this.log.replacements.load(datasets);
  }

  async loadWrites(datasets: number[]): Promise<void> {
    await Promise.all([this.log.writes.load(this.scopesOf(datasets)), this.loadReplacements(datasets)]);
  }

  async loadUnread(datasets: number[]): Promise<void> {
    await this.log.unread.load(this.scopesOf(datasets));
    const hasAny = (dataset: number): boolean =>
      this.scopesOf([dataset]).some((scope) => this.log.unread.of(scope).length > 0);
    await this.loadReplacements(datasets.filter(hasAny));
  }

  /** In one order, whatever the engine's. */
  unreadIn(dataset: number): Unread[] {
    const replaced = this.log.replacements.of(dataset).at(-1) ?? -Infinity;
    return this.scopesOf([dataset])
      .flatMap((scope) => this.log.unread.of(scope))
      .map(({ process_id: process, links, times: ends }) => {
        const times = Array.from({ length: ends.length / 2 }, (_, slice) => ({
          from: ends[2 * slice],
          to: ends[2 * slice + 1] + 1,
        }));
        return { process, links, times, isKept: times.some(({ to }) => to > replaced) };
      })
      .sort((a, b) => a.process - b.process || a.links.localeCompare(b.links));
  }

  /** When a link's target lost all its rows. */
  private emptyingsOf(link: number): Float64Array {
    const { moment, history } = this.ground;
    const dataset = moment.target(link);
    let times = this.emptyings.get(dataset);
    if (!times) {
      times = this.log.replacements.of(dataset);
      if (history.feedsItself(dataset))
        times = times.filter((time) => history.emptiedAt(dataset, time) === time);
      this.emptyings.set(dataset, times);
    }
    return times;
  }

  private slicesOf(link: number): Float64Array[] {
    const dataset = this.ground.moment.target(link);
    let byLink = this.slices.get(dataset);
    if (!byLink) {
      this.slices.set(dataset, (byLink = new Map<number, Float64Array[]>()));
      for (const { links, times } of this.scopesOf([dataset]).flatMap((scope) => this.log.writesTo(scope)))
        for (const each of links.split(',')) addTo(byLink, Number(each), times);
    }
    return byLink.get(link) ?? [];
  }

  /** Of the write to a link's target that was going on at a time, whatever its links. */
  private startOfWrite(link: number, time: Instant): Instant {
    let start = time;
    for (const scope of this.scopesOf([this.ground.moment.target(link)])) {
      for (const { times } of this.log.writesTo(scope))
        for (let place = 0; place < times.length; place += 2)
          if (times[place] < start && time <= times[place + 1]) start = times[place];
    }
    return start;
  }

  private isWrittenAt(link: number, time: Instant): boolean {
    return this.slicesOf(link).some((times) =>
      times.some((start, place) => place % 2 === 0 && start <= time && time <= times[place + 1]),
    );
  }

  /** From the last replacement of a link's target up to a time, until the next. */
  fillingAt(link: number, time: Instant): Interval {
    const times = this.emptyingsOf(link);
    const next = firstAfter(times, time);
    return { from: next > 0 ? times[next - 1] : -Infinity, to: next < times.length ? times[next] : Infinity };
  }

  /** The first and last time in an interval that a span's link wrote its target, if it did. */
  writesIn(span: number, { from, to }: Interval): [first: Instant, last: Instant] | undefined {
    if (from >= to) return undefined;
    const { history } = this.ground;
    const link = history.spans.link[span];
    let first = Infinity;
    let last = -Infinity;
    function note(start: Instant, end: Instant): void {
      if (start >= to || end < from) return;
      first = Math.min(first, Math.max(start, from));
      last = Math.max(last, Math.min(end, to - 1));
    }
    for (const times of this.slicesOf(link))
      for (let place = 0; place < times.length; place += 2) note(times[place], times[place + 1]);
    // A replacement that spared the link read its source too, though it named no columns.
    const replaced = this.emptyingsOf(link);
    const [earliest, latest] = [firstAfter(replaced, from - 1), firstAfter(replaced, to - 1) - 1];
    if (earliest <= latest) note(replaced[earliest], replaced[latest]);
    // It read all through its slice, as other writes do. In a log that an earlier format pruned, it stands for several.
    const next = replaced[latest + 1];
    if (next < history.end(span) && !this.isWrittenAt(link, next)) note(this.startOfWrite(link, next), next);
    return first === Infinity ? undefined : [first, last];
  }
}
