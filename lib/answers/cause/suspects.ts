import type { Asking } from '@/lib/answers/asking';
import { touchesColumn, type ChangeLog } from '@/lib/answers/changes/change-log';
import type { RecordedChange } from '@/lib/answers/changes/recorded';
import { shownOrderOf } from '@/lib/answers/changes/shown-order';
import { lasts, type Trouble } from '@/lib/answers/quality/trouble';
import { troubleOrderOf } from '@/lib/answers/quality/trouble-order';
import type { Troubles } from '@/lib/answers/quality/troubles';
import { COVERED, NO_PARENT } from '@/lib/graph/hits';
import { foldCase, sharesValues } from '@/lib/model/names';
import { DAY, type Instant } from '@/lib/model/time';
import type { Paths } from './paths';
import type { Rankable } from './ranking';
import { type Timing, timingAt, timingOf } from './timing';
import { isStored } from './writers';

/** When a hidden dataset was listed before may not show, so its change is taken to be up to this much older. */
const HIDDEN_LISTING_GAP = DAY;

type Evidence = { trouble: Trouble; change?: undefined } | { change: RecordedChange; trouble?: undefined };

/** `position` is the hit through which it reaches the root. */
export type Candidate = Rankable & Evidence & { position: number };

function oncePer<Item>(items: readonly Item[], keyOf: (item: Item) => string | number): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** Picks what failed or changed in a period on the way to a root. */
export class Suspects {
  constructor(
    private readonly question: Asking,
    private readonly since: Instant,
    private readonly paths: Paths,
    private readonly troubles: Troubles,
    private readonly log: ChangeLog,
  ) {}

  /** In order of their datasets' names. */
  async all(): Promise<Candidate[]> {
    const { since, question } = this;
    const { nodes, columns } = question.lineage;
    const { rank } = nodes.inOrder();
    const eventful: { node: number; troubles: readonly Trouble[]; changes: readonly RecordedChange[] }[] = [];
    for (const node of this.paths.upstream.touched) {
      const [troubles, changes] = [this.troubles.of(node, since), this.log.of(node, since, question.at)];
      if (troubles.length + changes.length > 0) eventful.push({ node, troubles, changes });
    }
    await columns.load(eventful.flatMap(({ node }) => nodes.members(node)));
    const changeOrder = await shownOrderOf(
      question.lineage,
      eventful.flatMap(({ changes }) => changes),
    );
    const troubleOrder = troubleOrderOf(nodes);
    return eventful
      .sort((a, b) => rank[a.node] - rank[b.node])
      .flatMap(({ node, troubles, changes }) => {
        if (!nodes.isShown(node)) return this.ofHidden(node, troubles, changes);
        return [
          ...changes.toSorted(changeOrder).flatMap((change) => this.ofChange(change)),
          ...troubles
            .toSorted(troubleOrder)
            .flatMap((trouble) => this.ofTrouble(trouble, timingOf(nodes, trouble, troubles))),
        ];
      });
  }

  /** Neither how many things happened at once, nor of what kind or to which column, may show. */
  private ofHidden(
    node: number,
    troubles: readonly Trouble[],
    changes: readonly RecordedChange[],
  ): Candidate[] {
    const position = this.paths.upstream.firstHit(node);
    return [
      ...oncePer(changes, ({ at }) => at).flatMap((change) =>
        this.candidate({ change }, position, timingAt(change.at - HIDDEN_LISTING_GAP)),
      ),
      ...oncePer(troubles, ({ began, ended }) => `${began} ${ended}`)
        .sort((a, b) => a.ended - b.ended)
        .flatMap((trouble) => this.candidate({ trouble }, position, timingAt(trouble.began))),
    ];
  }

  private ofChange(change: RecordedChange): Candidate[] {
    const { ids, links, parents, hitsIn } = this.paths.upstream;
    const isNamed = (at: number): boolean => links[at] !== COVERED || parents[at] === NO_PARENT;
    const position = hitsIn(change.node).find((at) =>
      // A new column spoils nothing that is not known to use it.
      change.kind === 'column_added' && (ids[at] < 0 || !isNamed(at))
        ? false
        : ids[at] < 0 || touchesColumn(this.question, change, ids[at]),
    );
    return this.candidate({ change }, position, timingAt(change.after ?? change.at));
  }

  private ofTrouble(trouble: Trouble, timing: Timing): Candidate[] {
    const { ids, firstHit, hitsIn } = this.paths.upstream;
    const { nodes, columns } = this.question.lineage;
    const column = 'check' in trouble && nodes.isShown(trouble.check.of) ? trouble.check.column : null;
    if (!column) return this.candidate({ trouble }, firstHit(trouble.node), timing);
    const position = hitsIn(trouble.node).find(
      (at) => ids[at] < 0 || sharesValues(foldCase(column), columns.key(ids[at])),
    );
    return this.candidate({ trouble }, position, timing);
  }

  private candidate(evidence: Evidence, position: number | undefined, timing: Timing): Candidate[] {
    if (position === undefined) return [];
    const { connection, until } = this.paths.stretchAt(position);
    if (timing.earliest > until) return [];
    const { trouble, change } = evidence;
    const { node } = trouble ?? change;
    const began = trouble ? trouble.began : change.at;
    const isHealed = trouble !== undefined && this.hasHealed(trouble, position);
    const standing = isHealed ? 'healed' : began <= this.since ? 'chronic' : 'fresh';
    return [{ node, position, isChange: !trouble, began, standing, connection, ...timing, ...evidence }];
  }

  /** Whether good data has since come all the way down its path. */
  private hasHealed(trouble: Trouble, position: number): boolean {
    if (lasts(trouble)) return false;
    let [last, time]: [number, Instant | undefined] = [trouble.node, trouble.ended];
    for (const at of this.paths.trail(position)) {
      const node = this.paths.nodeAt(at);
      if (node !== last && isStored(this.question.lineage.nodes, node))
        time = this.troubles.writtenAfter(node, time - 1);
      if (time === undefined) return false;
      last = node;
    }
    return true;
  }
}
