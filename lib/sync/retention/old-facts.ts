import { z } from 'zod';
import { formatDate } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Transaction } from '@/lib/store/store';

/** For a batch that has brought facts from before the cut: what an unpruned store might make of them otherwise. */
export async function oldFactsWarning(transaction: Transaction): Promise<string | undefined> {
  const { version, head } = transaction;
  if (head.cut === null) return undefined;
  const query = statement('retention/old-facts');
  const [{ found }] = await queryAll(
    transaction,
    query,
    { version, cut: head.cut },
    z.object({ found: z.number() }),
  );
  if (found === 0) return undefined;
  return (
    `Some of these facts are from before ${formatDate(head.cut)}, where history is pruned. They are stored, but a ` +
    'new write that lacks its query history counts as an append, a run that had ended may ignore further events, ' +
    'and a listing holds until the next one that was kept.'
  );
}
