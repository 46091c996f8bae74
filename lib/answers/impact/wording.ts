import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { asCode, countedByKind } from '@/lib/answers/describe';
import type { Root } from '@/lib/answers/shapes/trace';
import { CHANGE_LABELS } from '@/lib/model/change-labels';
import { SEVERITIES, type Change, type Severity } from '@/lib/model/kinds';
import { placeOf } from '@/lib/model/names';
import { counted, inWords } from '@/lib/model/wording';
import type { Ranking } from './ranking';

const NAMED_ROOTS = 3;

const CLAUSES: Record<Severity, (things: string) => string> = {
  breaks: (things) => `breaks ${things}`,
  changes: (things) => `changes ${things}`,
  stale: (things) => `leaves ${things} stale`,
  possible: (things) => `may affect ${things}`,
};

function namesOf(roots: Root[]): string {
  const shown = roots.length > NAMED_ROOTS ? roots.slice(0, NAMED_ROOTS - 1) : roots;
  const names = shown.map(({ dataset, column, label }) =>
    asCode(column === null ? label : `${placeOf(dataset).label}.${column}`),
  );
  return inWords.format(shown === roots ? names : [...names, counted(roots.length - shown.length, 'other')]);
}

export function summaryOf(nodes: VisibleNodes, roots: Root[], change: Change, ranking: Ranking): string {
  const lists = [ranking.datasets.filter(({ isWorst }) => isWorst), ranking.processes, ranking.consumers];
  const clauses = SEVERITIES.flatMap((severity) => {
    const ids: number[] = [];
    for (const hits of lists) for (const hit of hits) if (hit.severity === severity) ids.push(hit.node);
    return ids.length === 0 ? [] : CLAUSES[severity](countedByKind(nodes, ids));
  });
  const subject = `${CHANGE_LABELS[change]} ${namesOf(roots)}`;
  if (clauses.length === 0) return `${subject} reaches nothing in the recorded lineage.`;
  const last = clauses.pop();
  return `${subject} ${clauses.length > 0 ? `${clauses.join('; ')}; and ` : ''}${last}.`;
}
