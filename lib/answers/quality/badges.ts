import type { VisibleLineage } from '@/lib/access/gate';
import { stampOf } from '@/lib/answers/asking';
import { STATUSES, type Badges, type BadgesInput } from '@/lib/answers/shapes/quality';
import { counted, inWords } from '@/lib/model/wording';
import { badgeOf, judging, judgingGaps } from './judging';

/** Apart from the picture and the lists, so that neither waits for a badge or moves for one. */
export async function badges(lineage: VisibleLineage, input: BadgesInput): Promise<Badges> {
  const question = await judging(lineage, input.at);
  const found = input.node.map((name) => {
    const [node, ...namesakes] = question.lineage.nodes.find(name);
    return node === undefined || namesakes.length > 0 ? null : badgeOf(question, node);
  });
  const tallies = [...STATUSES, undefined].flatMap((status) => {
    const count = found.filter((badge) => badge?.status === status).length;
    return count === 0 ? [] : [`${count} ${status ?? 'not found'}`];
  });
  return {
    ...stampOf(question, judgingGaps(question, question.troubles)),
    summary: `Of ${counted(found.length, 'name')}: ${inWords.format(tallies)}.`,
    badges: found,
  };
}
