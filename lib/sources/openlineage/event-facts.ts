import type { Alias, Facts } from '@/lib/model/facts';
import { isCatalogName, isPath, nodeKey } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import type { EventBody, EventDataset, LineageEvent } from './kept-event';

export type ToldEvent = LineageEvent & {
  /** The same batch has its schemas from both an earlier and a later event, with no others between. */
  repeatsSchemas?: boolean;
};

const rank = (name: string): number => (isCatalogName(name) ? 0 : isPath(name) ? 2 : 1);

/** Every name leads to the best one, whichever of them the producer put first. */
function aliasesOf({ name, symlinks }: EventDataset, at: Instant): Alias[] {
  if (symlinks.length === 0) return [];
  const [best, ...others] = [name, ...symlinks].sort().sort((a, b) => rank(a) - rank(b));
  return others
    .filter((other) => nodeKey(other) !== nodeKey(best))
    .map((other) => ({
      evidence: isPath(other) && !isPath(best) ? 'location' : 'symlink',
      name: other,
      sameAs: best,
      column: null,
      sameAsColumn: null,
      at,
    }));
}

/** The datasets that a body gives columns for, each once. */
export function schemasIn({ inputs, outputs }: EventBody): Iterable<EventDataset> {
  const described = [...inputs, ...outputs].filter(({ columns }) => columns.length > 0);
  return new Map(described.map((dataset) => [nodeKey(dataset.name), dataset])).values();
}

/** Adds what one event says whatever the rest of its run says: reads, assertions, symlinks and schemas. */
export function addEventFacts(facts: Facts, event: ToldEvent): void {
  const { process, time: at, body, assertions = [] } = event;
  const runId = event.type === 'STATIC' ? null : event.runId;
  for (const assertion of assertions) facts.assertions.push({ ...assertion, process, runId, at });

  const dropped = new Set(
    body.outputs.filter(({ change }) => change === 'drop').map(({ name }) => nodeKey(name)),
  );
  for (const { name: dataset } of body.inputs) {
    // A read would revive the table that this event drops.
    if (dropped.size > 0 && dropped.has(nodeKey(dataset))) continue;
    facts.reads.push({ origin: 'openlineage', dataset, process, runId, at });
  }

  for (const dataset of [...body.inputs, ...body.outputs]) facts.aliases.push(...aliasesOf(dataset, at));
  for (const { name: dataset, columns } of event.repeatsSchemas ? [] : schemasIn(body)) {
    columns.forEach(({ name: column, type = null, comment = null }, position) =>
      facts.columns.push({ dataset, column, position, type, comment, at }),
    );
  }
}
