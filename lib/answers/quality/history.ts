import { z } from 'zod';
import type { VisibleLineage } from '@/lib/access/gate';
import { stampOf } from '@/lib/answers/asking';
import { asCode, hiddenGap, refOf } from '@/lib/answers/describe';
import { locate } from '@/lib/answers/locate';
import { runState } from '@/lib/answers/shapes/common';
import type { Measure, Quality, QualityBadge, QualityInput, Status } from '@/lib/answers/shapes/quality';
import { isPlaceholder } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { pack } from '@/lib/store/packed';
import { describeTrouble } from './describe-trouble';
import type { Dossier } from './dossier';
import { untiedGap } from './failing';
import { badgeOf, judging, judgingGaps } from './judging';
import { rhythmOf } from './lateness';
import { readQuality } from './period';
import { lasts } from './trouble';
import { troubleOrderOf } from './trouble-order';

const count = z.number();
const measureRow = z.object({
  origin: z.string(),
  measured_at: z.number(),
  checks: count,
  failed: count,
  warned: count,
  passed_rows: count.nullable(),
  failed_rows: count.nullable(),
  total: count,
});
const runRow = z.object({
  process_id: z.number(),
  started_at: z.number(),
  ended_at: z.number(),
  state: runState,
  total: count,
});

function measureOf({
  origin,
  measured_at,
  checks,
  failed,
  warned,
  passed_rows,
  failed_rows,
}: z.infer<typeof measureRow>): Measure {
  const bad = Math.min(checks, failed + warned);
  const rows = (passed_rows ?? 0) + (failed_rows ?? 0);
  return {
    at: formatTime(measured_at),
    status: failed > 0 ? 'failed' : warned > 0 ? 'warned' : checks > 0 ? 'passed' : 'unknown',
    checks,
    failed_checks: bad,
    pass_rate:
      rows > 0 ? (passed_rows ?? 0) / rows : checks > 0 && origin !== 'expectation' ? 1 - bad / checks : null,
  };
}

const VERDICTS: Record<Status, string> = {
  failed: 'has failed',
  late: 'is late',
  warned: 'has warnings',
  unknown: 'is not vouched for',
  passed: 'passed',
};

function summaryOf({ label, status, reason, upstream }: QualityBadge, isDataset: boolean): string {
  const own =
    isDataset || status !== 'unknown'
      ? `${asCode(label)} ${VERDICTS[status]}. ${reason}`
      : `${asCode(label)}: ${reason}`;
  if (!upstream) return own;
  const { cause, count } = upstream;
  const name = isPlaceholder(cause.name) ? 'something hidden from you' : asCode(cause.name);
  return `${own} Upstream, ${name}${count > 1 ? ` and ${counted(count - 1, 'other dataset')} are` : ' is'} in trouble.`;
}

const writersIn = ({ writers, flowRuns, duties }: Dossier): number[] => [
  ...[...writers, ...flowRuns].map(({ process_id }) => process_id),
  ...duties.filter(({ to }, _, all) => all.every((other) => other.to <= to)).map(({ process }) => process),
];

/** One node's badge, with the troubles, checks and runs behind it. A column has its dataset's. */
export async function quality(lineage: VisibleLineage, input: QualityInput): Promise<Quality> {
  const question = await judging(lineage, input.at);
  const { troubles } = question;
  const { nodes, store } = question.lineage;
  const { node } = await locate(question.lineage, input.node);
  const { period } = troubles.outcomes;
  const dossier = nodes.role(node) === 'dataset' ? troubles.dossier(node) : undefined;
  const processes = [...new Set(dossier ? writersIn(dossier) : [node])];
  const withRuns = processes.filter((id) => nodes.isShown(id) && troubles.outcomes.processes.has(id));
  // The totals come with the rows.
  const parameters = { ...period, limit: Math.max(1, input.limit) };
  const flows = (troubles.findings.targets.get(node) ?? [])
    .filter(({ dataset_id }) => nodes.isShown(dataset_id))
    .map(({ process_id, flow, moved_at, former_run }) => [process_id, flow, moved_at, former_run ?? '']);
  const [measures, runs] = await Promise.all([
    dossier && dossier.latestChecks.length + dossier.checkSpells.length > 0
      ? readQuality(
          store,
          'measures',
          { ...parameters, datasets: nodes.members(node).filter(nodes.isShown).join(), flows: pack(flows) },
          measureRow,
        )
      : [],
    withRuns.length > 0
      ? readQuality(store, 'runs', { ...parameters, processes: withRuns.join() }, runRow)
      : [],
  ]);
  const badge = badgeOf(question, node);
  const past = troubles.of(node).filter((trouble) => !lasts(trouble));
  const order = troubleOrderOf(nodes);
  const spells = [
    ...troubles.lastingOf(node).toSorted(order),
    ...past.sort((a, b) => b.began - a.began || order(a, b)),
  ];
  const lastWritten = dossier?.writes.at(-1);
  const rhythm = dossier && rhythmOf(dossier);
  const gaps = [
    ...hiddenGap(nodes, processes),
    ...untiedGap(question, processes),
    ...judgingGaps(question, troubles),
  ];
  return {
    ...stampOf(question, gaps),
    summary: summaryOf(badge, dossier !== undefined),
    badge,
    from: formatTime(period.earliest),
    last_written: lastWritten === undefined ? null : formatTime(lastWritten),
    rhythm: rhythm
      ? { every_ms: rhythm.every, expected: formatTime(rhythm.expected), due: formatTime(rhythm.due) }
      : null,
    total: { troubles: spells.length, measures: measures[0]?.total ?? 0, runs: runs[0]?.total ?? 0 },
    troubles: spells.slice(0, input.limit).map((trouble) => describeTrouble(nodes, trouble)),
    measures: measures.slice(0, input.limit).map(measureOf),
    runs: runs.slice(0, input.limit).map(({ process_id, state, started_at, ended_at }) => ({
      process: refOf(nodes, process_id),
      state,
      started: formatTime(started_at),
      ended: formatTime(ended_at),
    })),
  };
}
