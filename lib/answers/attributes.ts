import { z } from 'zod';
import { attributeNamed } from '@/lib/model/attributes';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { pack, unpack } from '@/lib/store/packed';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Asking } from './asking';

const attributeRow = z.object({ node_id: z.number(), name: z.string(), value: z.string() });

/** The catalog's value comes first. Every author's tags count; of anything else, a project's word. */
function joined(name: string, values: string[]): string {
  if (!name.endsWith('_tags')) return values[values.length - 1];
  const records = values.flatMap(unpack).map((fields) => pack([fields]));
  return pack([...new Set(records)].map((record) => [record]));
}

/** A node's attributes at the time asked about; where it has none of a name, an alias's. Empty ones are left out. */
export async function attributesOf(
  { lineage, moment, at }: Asking,
  node: number,
): Promise<Map<string, string>> {
  const { nodes, store } = lineage;
  const members = nodes
    .members(node)
    .filter((member) => nodes.part(member) === 'whole' && nodes.isShown(member));
  const parameters = { nodes: members.join(','), at, version: moment.version };
  const rows = await queryAll(store, statement('queries/attributes'), parameters, attributeRow);
  rows.sort((a, b) => members.indexOf(b.node_id) - members.indexOf(a.node_id));
  const stored = [...new Map(rows.map((row) => [row.name, row.value]))].filter(([, value]) => value !== '');
  stored.sort(([a], [b]) => compareNames(a, b));
  return new Map(
    Array.from(
      groupBy(stored, ([name]) => attributeNamed(name)),
      ([name, said]) => [
        name,
        joined(
          name,
          said.map(([, value]) => value),
        ),
      ],
    ),
  );
}
