import type { Span } from '@/lib/graph/spans';
import type { Timeline } from '@/lib/graph/timeline';
import { groupBy } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';

const byTable = new WeakMap<Timeline['listed'], Map<number, Span[]>>();

/** When each table name was in its catalog's listings. */
export class Listings {
  readonly spans: Map<number, Span[]>;

  constructor(private readonly timeline: Timeline) {
    const { links, listed } = timeline;
    this.spans =
      byTable.get(listed) ??
      groupBy(
        listed.where(() => true),
        (span) => links.source[span.link_id],
      );
    byTable.set(listed, this.spans);
  }

  private spanAt(table: number, at: Instant): Span | undefined {
    return this.spans.get(table)?.find((span) => span.valid_from <= at && at < span.valid_to);
  }

  has(table: number, at: Instant): boolean {
    return this.spanAt(table, at) !== undefined;
  }

  /** The last listing before a time, if it had the table. */
  lastBefore(table: number, at: Instant, skipped?: Set<Instant>): Instant | null {
    const span = this.spanAt(table, at - 1);
    if (!span) return null;
    let last = skipped ? null : span.valid_from;
    for (const { event, happened_at: time } of this.timeline.lifecycle.get(span.scope_id) ?? []) {
      if (event === 'listed' && time >= (last ?? span.valid_from) && time < at && !skipped?.has(time))
        last = time;
    }
    return last;
  }
}
