import type { VisibleLineage } from '@/lib/access/gate';
import { asking } from '@/lib/answers/asking';
import { declaredLog } from '@/lib/answers/declared/log';
import type { ImportReport } from '@/lib/model/import-report';
import { declarationName } from '@/lib/sources/declared/edges';

/** The declared files of an upload that someone else had imported last, as of the version `since`. */
export async function takenOver(
  lineage: VisibleLineage,
  report: ImportReport,
  since: number,
): Promise<ImportReport['taken_over']> {
  const declared = report.files.filter(({ format }) => format === 'declared_edges');
  if (declared.length === 0) return [];
  const { files } = await declaredLog(await asking(lineage, undefined));
  return declared.flatMap(({ path }) => {
    const [node] = lineage.nodes.find(declarationName(path));
    const from = files.get(node)?.findLast(({ version }) => version <= since)?.by;
    return from && from !== lineage.viewer.name ? [{ path, from }] : [];
  });
}
