import type { VisibleLineage } from '@/lib/access/gate';
import { asking, comparedTime, stampOf } from '@/lib/answers/asking';
import { asCode, hiddenGap, rootOf } from '@/lib/answers/describe';
import { edgesBetween } from '@/lib/answers/edges';
import { locate } from '@/lib/answers/locate';
import type { Diff, DiffInput } from '@/lib/answers/shapes/changes';
import type { Gap } from '@/lib/answers/shapes/common';
import { sidesOf } from '@/lib/answers/sides';
import { gapsOf } from '@/lib/answers/walk-gaps';
import { Problem } from '@/lib/model/errors';
import { formatTime } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { changedEdges, type ChangedPair } from './changed-edges';

const MAX_LISTED = 1_000_000;
const PLACES = { up: 'upstream of', down: 'downstream of', both: 'around' };

function summaryOf({ added, removed }: Diff['total'], where: string): string {
  if (added + removed === 0) return `No recorded edge ${where} came or went between the two times.`;
  const were = (count: number): string => `${counted(count, 'edge')} ${count === 1 ? 'was' : 'were'}`;
  const clauses = [
    ...(added ? [`${were(added)} added`] : []),
    ...(removed ? [`${were(removed)} removed`] : []),
  ];
  return `${clauses.join(' and ')} ${where}.`;
}

/** The edges that a trace from the root meets at one of two times, and that do not hold at the other. */
export async function diff(viewed: VisibleLineage, input: DiffInput): Promise<Diff> {
  const question = await asking(viewed, input.at);
  const { lineage } = question;
  const { nodes, columns } = lineage;
  const { offset, limit = Infinity } = input;
  const since = comparedTime(question, input.since);
  const located = await locate(lineage, input.node);
  const earlier = await lineage.momentAt(since);
  const removed = await sidesOf(lineage, located, earlier, input);
  const added = await sidesOf(lineage, located, question.moment, input);

  const total = { added: 0, removed: 0 };
  const ends = new Set<number>();
  const listed: ChangedPair[] = [];
  let skipped = 0;
  for await (const pair of changedEdges(question, { added, removed })) {
    const passed = total.added + total.removed;
    if (passed + pair.count <= offset) skipped += pair.count;
    else if (passed < offset + limit) listed.push(pair);
    if (Math.min(passed + pair.count - offset, limit) > MAX_LISTED)
      throw new Problem('too_large', `Over ${counted(MAX_LISTED, 'edge')} differ. Give a limit, or a depth.`);
    total[pair.change] += pair.count;
    ends.add(pair.source).add(pair.target);
  }
  await columns.load(
    listed.flatMap(({ source, target }) => [source, target].flatMap((end) => nodes.members(end))),
  );

  const root = rootOf(question, located);
  const name = asCode(root.column === null ? root.label : `${nodes.label(located.node)}.${root.column}`);
  const unrecorded: Gap = {
    kind: 'no_lineage',
    message: 'No lineage is stored for the earlier time, so every edge counts as added.',
  };
  const gaps = [
    ...located.gaps,
    ...(earlier.spans.length === 0 ? [unrecorded] : []),
    ...hiddenGap(nodes, [...ends]),
    ...added
      .flatMap(({ reach, fringe }) => gapsOf(nodes, reach, fringe))
      .filter(({ kind }) => kind !== 'hidden'),
  ];
  return {
    ...stampOf(question, [...new Map(gaps.map((gap) => [gap.message, gap])).values()]),
    since: formatTime(since),
    root,
    summary: summaryOf(total, `${PLACES[input.direction]} ${name}`),
    total,
    edges: listed
      .flatMap(({ change, pairs }) =>
        edgesBetween(question, [...pairs.keys()], pairs).map((edge) => ({ change, ...edge })),
      )
      .slice(offset - skipped, offset - skipped + limit),
  };
}
