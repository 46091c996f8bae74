import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf, type Asking } from '@/lib/answers/asking';
import type { MarksInput, PersonalMark, PersonalMarks } from '@/lib/answers/shapes/personal-views';
import { foldCase, readingsOf } from '@/lib/model/names';
import { STATUSES } from '@/lib/model/personal';
import { counted } from '@/lib/model/wording';
import { findingsOf, type Findings } from './findings';

function markOf({ lineage }: Asking, findings: Findings, name: string): PersonalMark | null {
  for (const { dataset, path } of readingsOf(name)) {
    const [node, ...namesakes] = lineage.nodes.find(dataset);
    if (node === undefined || namesakes.length > 0) continue;
    if (path.length === 0) {
      const status = STATUSES.find((each) => findings.countIn(node, each) > 0);
      return status ? { status, classes: findings.classesIn(node) } : null;
    }
    const holder = findings.holderOf(node, path.join('.'));
    // A dropped column is followed, but is no finding.
    if (holder === undefined || !findings.unsortedIn(node).includes(holder)) return null;
    // A hidden name of a column must not pass for a known one.
    if (foldCase(findings.columnOf(holder) ?? '') !== foldCase(path.join('.'))) return null;
    const status = findings.status(holder);
    return status ? { status, classes: findings.classesOf(holder) } : null;
  }
  return null;
}

/** Apart from the picture and the lists, so that neither waits for a mark or moves for one. */
export async function marks(lineage: VisibleLineage, input: MarksInput): Promise<PersonalMarks> {
  const question = await asking(lineage, input.at);
  const findings = await findingsOf(question);
  const found = input.node.map((name) => markOf(question, findings, name));
  return {
    ...stampOf(question, findings.gaps()),
    summary: `Of ${counted(found.length, 'name')}, ${found.filter(Boolean).length} known to hold personal data.`,
    marks: found,
  };
}
