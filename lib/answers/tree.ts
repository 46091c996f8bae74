import type { VisibleLineage } from '@/lib/access/gate';
import { groupBy } from '@/lib/model/multimap';
import { compareNames, isCatalogName, placeOf } from '@/lib/model/names';
import { asking } from './asking';
import { refOf } from './describe';
import type { Tree, TreeInput } from './shapes/tree';

/** One level of the catalog tree: systems, the schemas of one, or the datasets of one of those. */
export async function tree(viewed: VisibleLineage, input: TreeInput): Promise<Tree> {
  const { system, schema, at, offset, limit = Infinity } = input;
  const { lineage, moment } = await asking(viewed, at);
  const { nodes } = lineage;
  const inside = nodes
    .visible()
    .filter((id) => nodes.role(id) === 'dataset')
    .map((id) => ({ id, place: placeOf(nodes.spelling(id)) }))
    .filter(
      ({ place }) => (system ?? place.system) === place.system && (schema ?? place.schema) === place.schema,
    );
  if (system !== undefined && schema !== undefined) {
    return {
      matched: inside.length,
      branches: [],
      datasets: inside
        .slice(offset, offset + limit)
        .map(({ id }) => ({ ...refOf(nodes, id), gone: moment.gone[id] === 1 })),
    };
  }
  const branches = [...groupBy(inside, ({ place }) => (system === undefined ? place.system : place.schema))]
    .map(([name, members]) => ({
      name,
      datasets: members.length,
      outside: !isCatalogName(nodes.key(members[0].id)),
    }))
    .sort((a, b) => Number(a.outside) - Number(b.outside) || compareNames(a.name, b.name));
  return { matched: branches.length, branches: branches.slice(offset, offset + limit), datasets: [] };
}
