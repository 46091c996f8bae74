import { firstAfter, type Instant } from '@/lib/model/time';
import { goneAt } from './gone';
import { Moment } from './moment';
import type { Nodes } from './nodes';
import { ShownSpans } from './shown-spans';
import type { Timeline } from './timeline';

const KEPT = 4;

/** The moments of one version. A feed of changes goes through hundreds, so each starts from the last one's work. */
export class Moments {
  private kept: Moment[] = [];
  private readonly shown: ShownSpans;
  /** When datasets came and went, ascending. Between two of these the same ones are gone. */
  private readonly events: Float64Array;
  private readonly kindChanges: Float64Array;
  private lastGone: { events: number; gone: Uint8Array } | undefined;

  constructor(
    private readonly nodes: Nodes,
    private readonly timeline: Timeline,
    private readonly version: number,
  ) {
    this.shown = new ShownSpans(nodes, timeline);
    this.events = Float64Array.from(
      [...timeline.lifecycle.values()].flat(),
      (each) => each.happened_at,
    ).sort();
    this.kindChanges = Float64Array.from(nodes.kindChanges());
  }

  at(at: Instant): Moment {
    const moment = this.kept.find((kept) => kept.covers(at)) ?? this.build(at);
    // The present is always kept.
    const now = Date.now();
    this.kept = [moment, ...this.kept.filter((kept) => kept !== moment)].filter(
      (kept, age) => age < KEPT || kept.covers(now),
    );
    return moment;
  }

  private build(at: Instant): Moment {
    const { nodes, timeline } = this;
    const events = firstAfter(this.events, at);
    if (this.lastGone?.events !== events) this.lastGone = { events, gone: goneAt(nodes, timeline, at) };
    return new Moment(this.version, at, {
      all: this.shown,
      canonical: nodes.canonical,
      gone: this.lastGone.gone,
      changes: [timeline.spans.from, timeline.spans.to, this.events, this.kindChanges],
    });
  }
}
