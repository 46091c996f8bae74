/** A manifest does not say which target it is of, but another target builds the same models in other places. */
import { Problem } from '@/lib/model/errors';
import { nodeKey } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import type { SqlDefaults } from '@/lib/sources/sql/defaults';
import type { ProjectGraph } from './graph';
import { isBuilt } from './project';
import { readVersion, type Dated } from './versions';

/** Throws if most of the models that both have are elsewhere. Not all: snapshots and seeds often stay put. */
export function refuseMove(
  path: string,
  graph: ProjectGraph,
  other: Dated,
  { variables }: SqlDefaults,
): void {
  const { names } = graph;
  if (variables?.dbt_move?.split(',').includes(names.project)) return;
  const { models } = readVersion(other);
  const shared = graph.nodes.filter(isBuilt).flatMap((node) => {
    const there = models.get(nodeKey(names.process(node.id)))?.dataset;
    return there === undefined ? [] : { here: graph.datasetOf(node), there };
  });
  const moved = shared.filter(({ here, there }) => nodeKey(here) !== nodeKey(there));
  if (moved.length * 2 <= shared.length) return;
  // It names no stored table, which may be hidden from whoever imports.
  throw new Problem(
    'bad_input',
    `${path}: it builds ${moved.length} of ${shared.length} models elsewhere than ${names.project}'s manifest of ` +
      `${formatTime(other.at)} does, such as ${moved[0].here}. The later of the two would end the other's lineage ` +
      "and tags. Import only the production target's manifests, always with the same --catalog and dbt_address. " +
      `If the project has moved, or the other manifest was the wrong one, add --var dbt_move=${names.project}, ` +
      'and if this one is the older but should hold now, a later --as-of.',
  );
}
