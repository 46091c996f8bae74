import { z } from 'zod';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { AskingStore } from './asking';

const ownerRow = z.object({ owner: z.string(), nodes: z.string() });

/** Says who owned any node at the time asked about. A hidden node has no owner, and a hidden alias lends none. */
export async function ownersOf(question: AskingStore): Promise<(node: number) => string | null> {
  const { lineage, moment, at } = question;
  const { nodes } = lineage;
  async function read(store: Reader): Promise<Map<number, string>> {
    const owners = new Map<number, string>();
    const parameters = { at, version: moment.version };
    for (const row of await queryAll(store, statement('queries/owners'), parameters, ownerRow)) {
      for (const id of row.nodes.split(',').map(Number)) owners.set(id, row.owner);
    }
    return owners;
  }
  const owners = await lineage.shared(`owners ${moment.version} ${question.isNow ? 'now' : at}`, read);
  const ownerByAlias = (node: number): string | undefined =>
    owners.get(nodes.aliases(node).find((id) => nodes.part(id) === 'whole' && owners.has(id)) ?? node);
  return (node) => (nodes.isShown(node) ? (owners.get(node) ?? ownerByAlias(node) ?? null) : null);
}
