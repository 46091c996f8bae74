import { addTo } from '@/lib/model/multimap';
import type { Changes } from './changes';
import { Links } from './links';
import { Spans } from './spans';

export type LifecycleEvent = Changes['lifecycle'][number];

/** Every link, when it holds, and when datasets came and went. It has no columns, so it is small. */
export class Timeline {
  links = new Links();
  spans = new Spans();
  readonly lifecycle = new Map<number, LifecycleEvent[]>();

  apply(changes: Changes): void {
    this.links = this.links.with(changes.links);
    this.spans = this.spans.changed(
      changes.spans.filter((span) => span.withdrawn),
      changes.spans.filter((span) => !span.withdrawn),
    );
    for (const event of changes.lifecycle) addTo(this.lifecycle, event.node_id, event);
  }
}
