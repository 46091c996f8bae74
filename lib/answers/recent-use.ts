import { DAY } from '@/lib/model/time';
import type { Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Asking, AskingStore } from './asking';
import { RECENT_DAYS } from './shapes/impact';

interface RecentReads {
  /** Chunks of nodes under any name, and their counts. */
  rows: Int32Array[][];
  byCanonical?: Int32Array;
}

export function recentReadsOf({
  lineage,
  moment: { version },
  at,
  isNow,
}: AskingStore): Promise<RecentReads> {
  const today = Math.floor(at / DAY);
  async function read(store: Reader): Promise<RecentReads> {
    const rows: Int32Array[][] = [];
    const parameters = { at, first_day: today - RECENT_DAYS + 1, version };
    for await (const chunk of store.integers(statement('queries/recent-reads'), parameters)) rows.push(chunk);
    return { rows };
  }
  return lineage.shared(`use ${version} ${isNow ? `day ${today}` : at}`, read);
}

function summed({ rows }: RecentReads, canonical: Int32Array): Int32Array {
  const reads = new Int32Array(canonical.length);
  for (const [ids, times] of rows) ids.forEach((id, row) => (reads[canonical[id]] += times[row]));
  return reads;
}

/** Says how much any dataset was read lately, or any process or consumer has read. Of a hidden one, nothing. */
export async function recentUseOf(question: Asking): Promise<(node: number) => number> {
  const recent = await recentReadsOf(question);
  const reads = (recent.byCanonical ??= summed(recent, question.moment.canonical));
  return (node) => (question.lineage.nodes.isShown(node) ? reads[node] : 0);
}
