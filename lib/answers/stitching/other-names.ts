import { z } from 'zod';
import type { Asking } from '@/lib/answers/asking';
import type { OtherName } from '@/lib/answers/shapes/details';
import { formatTime } from '@/lib/model/time';
import { nodeKey } from '@/lib/model/names';
import { idLists, queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { stitchLog } from './log';

/** The strongest first, as `sql/sync/derive-identity.sql` has them. */
const STATED = ['declared', 'rename', 'symlink', 'location'] as const;
const evidenceRow = z.object({ node_id: z.number(), same_as: z.number(), evidence: z.enum(STATED) });

/** Some visible aliases of a dataset, each with what joins it. */
export async function otherNames(question: Asking, dataset: number, aliases: number[]): Promise<OtherName[]> {
  if (aliases.length === 0) return [];
  const { nodes, store } = question.lineage;
  const [wholes] = idLists(nodes.members(dataset).filter((id) => nodes.part(id) === 'whole'));
  const parameters = { nodes: wholes, version: question.moment.version };
  const [rows, log] = await Promise.all([
    queryAll(store, statement('queries/stitching/evidence'), parameters, evidenceRow),
    aliases.some((id) => nodes.seam(id)) ? stitchLog(question) : [],
  ]);

  function stated(id: number): OtherName['evidence'] {
    if (nodes.part(id) !== 'whole') return nodes.part(id) === 'under' ? 'location' : 'staging';
    const among = (end: 'node_id' | 'same_as'): OtherName['evidence'] | undefined =>
      STATED.find((kind) => rows.some((row) => row[end] === id && row.evidence === kind));
    // A pipeline's backing table is known by its name alone.
    return among('node_id') ?? (nodes.key(id).includes('__') ? undefined : among('same_as')) ?? 'staging';
  }
  return aliases.map((id) => {
    const [name, seam] = [nodes.name(id), nodes.seam(id)];
    if (seam?.via !== id) return { name, evidence: stated(id), rule: null, by: null, since: null };
    const subject = seam.rule === null ? nodes.key(id) : nodeKey(seam.rule);
    const entry = log.find(
      (each) => each.isStanding && each.kind !== 'dismissal' && nodeKey(each.name) === subject,
    );
    return {
      name,
      evidence: seam.rule === null ? 'merge' : 'rule',
      rule: seam.rule,
      by: entry?.actor ?? null,
      since: entry ? formatTime(entry.at) : null,
    };
  });
}
