import type { Asking } from '@/lib/answers/asking';
import { hiddenGap } from '@/lib/answers/describe';
import { locate, type Located } from '@/lib/answers/locate';
import { dashboardRoot } from '@/lib/answers/metrics/root';
import { PairGaps } from '@/lib/answers/pair-gaps';
import type { Gap } from '@/lib/answers/shapes/common';
import type { UpstreamQuestion } from '@/lib/graph/upstream';
import { Problem } from '@/lib/model/errors';
import { counted } from '@/lib/model/wording';
import { columnUsesOf } from './column-uses';
import { Paths } from './paths';

export interface Climb {
  root: Located;
  paths: Paths;
  /** What the walk could not see. `named` are the processes that the answer goes on to list. */
  gaps(named: number[]): Gap[];
}

/** Walks up from what a name means. */
export async function climb(
  question: Asking,
  name: string,
  former: UpstreamQuestion['former'] = () => [],
): Promise<Climb> {
  const { lineage, moment } = question;
  const { nodes } = lineage;
  const root = await locate(lineage, name);
  if (nodes.role(root.node) === 'process')
    throw new Problem('bad_input', `${name} is no column, dataset or dashboard. Ask about what it writes.`);
  const dashboard = await dashboardRoot(question, root);
  const upstream = await lineage.upstream({
    root,
    moment,
    former,
    metricRows: dashboard.rows,
    uses: await columnUsesOf(question),
  });
  const pairs = new PairGaps(nodes, moment, 'up');
  const { withoutColumns: spans, links } = moment;
  const unpaired: number[] = [];
  for (let span = 0; span < spans.length; span++) {
    if (links.kind(spans.link[span]) === 'unpaired' && upstream.firstHit(spans.scope[span]) >= 0)
      unpaired.push(spans.process[span]);
  }
  return {
    root,
    paths: new Paths(question, upstream),
    gaps: (named) => [
      ...root.gaps,
      ...dashboard.gaps,
      ...hiddenGap(nodes, upstream.touched, named),
      ...pairs.ofLinks(
        'table_only',
        upstream.guessed,
        (count) =>
          `What lies past ${counted(count, 'hop')} whose columns are unknown is only possibly upstream.`,
      ),
      ...pairs.unpaired(unpaired),
    ],
  };
}
