import { z } from 'zod';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { AskingStore } from './asking';

const ownerRow = z.object({ owner: z.string(), nodes: z.string() });

/** Says who owned any node at the time asked about. A hidden node has no owner, and a hidden alias lends none. */
export async function ownersOf(question: AskingStore): Promise<(node: number) => string | null> {
  const { lineage, moment, at } = question;
  const { nodes } = lineage;
  async function read(store: Reader): Promise<(string | undefined)[]> {
    // By id: an impact asks about tens of thousands, and a map's look-ups cost several times as much.
    const owners = new Array<string | undefined>(nodes.size);
    const parameters = { at, version: moment.version };
    for (const row of await queryAll(store, statement('queries/owners'), parameters, ownerRow)) {
      for (const id of row.nodes.split(',').map(Number)) owners[id] = row.owner;
    }
    return owners;
  }
  const owners = await lineage.shared(`owners ${moment.version} ${question.isNow ? 'now' : at}`, read);
  const ownerByAlias = (node: number): string | undefined =>
    owners[nodes.aliases(node).find((id) => nodes.part(id) === 'whole' && owners[id] !== undefined) ?? node];
  return (node) => (nodes.isShown(node) ? (owners[node] ?? ownerByAlias(node) ?? null) : null);
}
