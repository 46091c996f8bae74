import { z } from 'zod';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { attributeNamed } from '@/lib/model/attributes';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { pack, unpack } from '@/lib/store/packed';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Asking } from './asking';

const attributeRow = z.object({ node_id: z.number(), name: z.string(), value: z.string() });

const isTags = (name: string): boolean => name.endsWith('_tags');

/** The node, and then the aliases whose attributes may stand in for its own. */
export function describersOf(nodes: VisibleNodes, node: number): number[] {
  return nodes.members(node).filter((member) => nodes.part(member) === 'whole' && nodes.isShown(member));
}

/**
 * The values that stand, by name without author, of what each describer has. The catalog's value comes first.
 * Every author's tags count; of anything else, a project's word.
 */
export function standing<Said extends { name: string }>(
  byDescriber: Said[][],
  isEmpty: (said: Said) => boolean,
): Map<string, Said[]> {
  const nearest = new Map(
    byDescriber
      .toReversed()
      .flat()
      .map((said) => [said.name, said]),
  );
  const stored = [...nearest.values()]
    .filter((said) => !isEmpty(said))
    .sort((a, b) => compareNames(a.name, b.name));
  const byName = groupBy(stored, ({ name }) => attributeNamed(name));
  return new Map(Array.from(byName, ([name, said]) => [name, isTags(name) ? said : said.slice(-1)]));
}

function joined(name: string, values: string[]): string {
  if (!isTags(name)) return values[0];
  const records = values.flatMap(unpack).map((fields) => pack([fields]));
  return pack([...new Set(records)].map((record) => [record]));
}

/** A node's attributes at the time asked about; where it has none of a name, an alias's. Empty ones are left out. */
export async function attributesOf(
  { lineage, moment, at }: Asking,
  node: number,
): Promise<Map<string, string>> {
  const describers = describersOf(lineage.nodes, node);
  const parameters = { nodes: describers.join(','), at, version: moment.version };
  const rows = await queryAll(lineage.store, statement('queries/attributes'), parameters, attributeRow);
  const byNode = groupBy(rows, ({ node_id }) => node_id);
  const byDescriber = describers.map((id) => byNode.get(id) ?? []);
  return new Map(
    Array.from(
      standing(byDescriber, ({ value }) => value === ''),
      ([name, said]) => [
        name,
        joined(
          name,
          said.map(({ value }) => value),
        ),
      ],
    ),
  );
}
