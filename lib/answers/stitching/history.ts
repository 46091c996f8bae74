import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf } from '@/lib/answers/asking';
import type { StitchEntry, Stitches, StitchesInput } from '@/lib/answers/shapes/stitching';
import { nodeKey, withMetastore } from '@/lib/model/names';
import { renameText } from '@/lib/model/stitch';
import { formatTime } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { pageOf } from './listing';
import { stitchLog } from './log';

/** How many visible names each rule joins, by the key of its prefix; and each merge, by that of its name. */
export function joinCounts({ nodes }: VisibleLineage): Map<string, number> {
  const counts = new Map<string, number>();
  for (let id = 0; id < nodes.size; id++) {
    const seam = nodes.seam(id);
    if (seam?.via !== id) continue;
    const key = seam.rule === null ? nodes.key(id) : nodeKey(seam.rule);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** The rules, merges and dismissals that the viewer may see, with those that were undone. */
export async function stitches(lineage: VisibleLineage, input: StitchesInput): Promise<Stitches> {
  const question = await asking(lineage, undefined);
  const log = await stitchLog(question);
  const joins = joinCounts(lineage);
  const chosen = log.filter(
    ({ kind, isStanding }) => kind === (input.kind ?? kind) && (isStanding || !input.standing),
  );
  const { matched, page } = pageOf(chosen, input, ({ name, sameAs }) => [name, sameAs]);
  const entries = page.map(({ kind, name, sameAs, metastore, isStanding, ...entry }): StitchEntry => ({
    decided_at: formatTime(entry.at),
    kind,
    state: isStanding ? 'standing' : entry.stands ? 'ended' : 'undoing',
    name,
    dataset: metastore ? withMetastore(metastore, sameAs) : sameAs || null,
    renames: entry.renames.map(renameText),
    joins: isStanding && kind !== 'dismissal' ? (joins.get(nodeKey(name)) ?? 0) : null,
    by: entry.actor,
    reason: entry.reason,
  }));
  const standing = (kind: StitchEntry['kind']): string =>
    counted(log.filter((entry) => entry.kind === kind && entry.isStanding).length, kind);
  const rules = lineage.viewer.sight.isWhole ? `${standing('rule')}, ` : '';
  const summary = `In force: ${rules}${standing('merge')} and ${standing('dismissal')}.`;
  return { ...stampOf(question), summary, matched, entries };
}
