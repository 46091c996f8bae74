import type { Asking } from '@/lib/answers/asking';
import { streamImpact } from '@/lib/answers/impact/impact';
import type { Check, Finding, Reach } from '@/lib/answers/shapes/check';
import { groupBy } from '@/lib/model/multimap';
import { formatName, isPlaceholder } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import type { TableEdits } from './renames';

/** Without the index, following the columns of many more would take far longer than the verdict does. */
const MOST_DATASETS = 2000;
const LISTED_IN_IMPACT = 20;

/** One impact for each kind of change, however many findings there are. */
async function impactOf({ lineage }: Asking, tables: TableEdits[], open: Finding[]): Promise<Reach[]> {
  const byName = new Map(tables.map(({ live }) => [live.name, live]));
  function rootsOf({ dataset, column }: Finding): string[] {
    if (column === null) return [dataset];
    const id = byName.get(dataset)?.idsOf(column)[0];
    return id === undefined ? [] : [formatName(dataset, lineage.columns.spelling(id))];
  }
  const reaches: Reach[] = [];
  for (const [change, findings] of groupBy(open, (finding) => finding.change)) {
    const node = findings.flatMap(rootsOf);
    if (node.length === 0) continue;
    const { head } = await streamImpact(lineage, {
      node,
      change,
      offset: 0,
      limit: LISTED_IN_IMPACT,
      paths: false,
    });
    reaches.push({
      change,
      summary: head.summary,
      total: head.total,
      consumers: head.consumers
        .filter(({ name }) => !isPlaceholder(name))
        .map(({ name, label, kind, severity }) => ({ name, label, kind, severity })),
      owners: head.owners.flatMap(({ owner }) => owner ?? []),
    });
  }
  return reaches;
}

/** The dataset graph is in memory, so this takes no query. */
async function isWide({ lineage, moment }: Asking, roots: number[]): Promise<boolean> {
  const reached = new Set<number>();
  for (const node of roots) {
    if (reached.has(node)) continue;
    for (const id of (await lineage.reach({ node, column: null }, 'down', moment)).ids) reached.add(id);
    if (reached.size > MOST_DATASETS) return true;
  }
  return false;
}

/** What lies past the direct dependants of the open findings. No verdict depends on it. */
export async function furtherDown(
  question: Asking,
  tables: TableEdits[],
  open: Finding[],
): Promise<Pick<Check, 'impact' | 'gaps'>> {
  const names = new Set(open.map(({ dataset }) => dataset));
  const roots = tables.filter(({ live }) => names.has(live.name)).map(({ live }) => live.node);
  if (!(await isWide(question, roots))) return { impact: await impactOf(question, tables, open), gaps: [] };
  const message = `Only direct dependants are told, since over ${counted(MOST_DATASETS, 'dataset')} lie downstream. An impact lists them all.`;
  return { impact: [], gaps: [{ kind: 'depth_limit', message }] };
}
