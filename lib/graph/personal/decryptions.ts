import { z } from 'zod';
import type { Moment } from '@/lib/graph/moment';
import { derivation, type Derivation } from '@/lib/model/derivation';
import type { Transform } from '@/lib/model/kinds';
import type { Instant } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Holders } from './holders';
import type { LineageGraph } from './lineage-graph';

/** `aes_decrypt`, or a team's own function of such a name. */
const DECRYPTS = /decrypt\w*`?\s*\(/i;
const ENCRYPTS = /encrypt\w*`?\s*\(/i;

/** A column of a stored derivation, or of a statement that was just read. */
interface Made {
  sources: { transform: Transform; counted?: true }[];
  steps: number[];
}

/** Whether a column's SQL makes raw again all that reaches it protected. */
export function decrypts({ steps }: Pick<Derivation, 'steps'>, column: Made): boolean {
  const flowing = column.sources.filter(({ transform, counted }) => !counted && transform !== 'counted');
  const own = new Set(column.steps);
  for (const step of own) for (const earlier of steps[step].steps) own.add(earlier);
  // What is applied last is written first, within an expression and among the steps.
  const sql = [...own].map((step) => steps[step].expression).join(' ');
  const decryption = sql.search(DECRYPTS);
  if (decryption < 0 || flowing.length === 0) return false;
  // A source counts as masked even where it is its encryption that is undone.
  return flowing.some(({ transform }) => transform !== 'masked') || ENCRYPTS.test(sql.slice(decryption));
}

/** The columns whose SQL, at a time, undoes the protection of what it reads. */
export async function decryptingColumns(
  lineage: LineageGraph,
  holders: Holders,
  { moment, at }: { moment: Moment; at: Instant },
): Promise<Set<number>> {
  const row = z.object({ link_id: z.number(), body: z.string() });
  const query = statement('queries/personal/decrypting');
  const rows = await queryAll(lineage.store.engine, query, { version: moment.version }, row);
  const bodies = new Map(rows.map(({ link_id, body }) => [link_id, body]));
  const holding = lineage.timeline.derivations
    .where((link) => bodies.has(link) && lineage.nodes.role(moment.target(link)) === 'dataset')
    .filter(({ valid_from, valid_to }) => valid_from <= at && at < valid_to);
  return new Set(
    holding.flatMap(({ link_id }) => {
      const whole = derivation.parse(JSON.parse(bodies.get(link_id) ?? ''));
      return whole.columns
        .filter((column) => decrypts(whole, column))
        .flatMap(({ name }) => holders.find(moment.target(link_id), name) ?? []);
    }),
  );
}
