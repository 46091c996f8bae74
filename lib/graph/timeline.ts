import { addTo, groupBy } from '@/lib/model/multimap';
import type { Changes } from './changes';
import { Links } from './links';
import { Spans } from './spans';

export type LifecycleEvent = Changes['lifecycle'][number];

const PARTS = ['spans', 'derivations', 'unexplained', 'listed'] as const;

/** Every link, when it holds, and when datasets came and went. It has no columns, so it is small. */
export class Timeline {
  links = new Links();
  spans = new Spans();
  /** The spans of derivations, which are not among the others, since no walk needs them. */
  derivations = new Spans();
  /** Likewise those of `unexplained` links, which only keep a `table` edge in sight. */
  unexplained = new Spans();
  /** Those of `spans` that catalogs' listings state. The same object until a listing changes. */
  listed = new Spans();
  readonly lifecycle = new Map<number, LifecycleEvent[]>();

  forgetSpans(): void {
    this.spans = this.derivations = this.unexplained = this.listed = new Spans();
  }

  /** `links` has those of the changes already, since the index reads ahead with them. */
  apply(changes: Changes, links: Links): void {
    this.links = links;
    const parted = groupBy(changes.spans, ({ link_id }): (typeof PARTS)[number] => {
      if (this.links.isDerivation(link_id)) return 'derivations';
      return this.links.kind(link_id) === 'unexplained' ? 'unexplained' : 'spans';
    });
    parted.set(
      'listed',
      changes.spans.filter(({ link_id }) => links.kind(link_id) === 'listed'),
    );
    for (const part of PARTS) {
      const rows = parted.get(part) ?? [];
      this[part] = this[part].changed(
        rows.filter((span) => span.withdrawn),
        rows.filter((span) => !span.withdrawn),
      );
    }
    for (const event of changes.lifecycle) addTo(this.lifecycle, event.node_id, event);
  }
}
