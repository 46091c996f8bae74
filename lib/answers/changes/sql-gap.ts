import type { Asking } from '@/lib/answers/asking';
import { derivationSpans } from '@/lib/answers/derivations';
import type { Gap } from '@/lib/answers/shapes/common';
import { counted } from '@/lib/model/wording';

/** Counts the shown datasets among some nodes that are made from others, by expressions that could change unseen. */
export function sqlGap(question: Asking, scope: number[]): Gap[] {
  const {
    lineage: { nodes },
    moment,
  } = question;
  const isMade = (id: number): boolean =>
    moment.linksAt(id, 'up').some((link) => moment.links.kind(link) !== 'write');
  const lacking = new Set(
    scope.filter((id) => nodes.isShown(id) && nodes.role(id) === 'dataset' && isMade(id)),
  );
  for (const span of derivationSpans(question, lacking)) lacking.delete(moment.target(span.link_id));
  const { size: count } = lacking;
  const message = `No SQL is on record for ${counted(count, 'dataset')}, so a change to their expressions would not show.`;
  return count === 0 ? [] : [{ kind: 'no_sql', message, count }];
}
