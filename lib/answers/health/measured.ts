/** The measures whose history is in the table `measurement`. */
import type { Measure } from '@/lib/answers/shapes/health';
import type { HealthSettings, Targets } from '@/lib/model/health';
import { DAY, type Instant } from '@/lib/model/time';
import { formatAmount } from '@/lib/model/units';
import { counted, formatCount } from '@/lib/model/wording';
import { figureOf, type Measurement } from '@/lib/store/measurements';
import { sumOf, type TableCoverage } from './coverage';
import { judged, pointsOf, type Period } from './measure';

export function coverageMeasurements(measured_at: Instant, tables: TableCoverage[]): Measurement[] {
  const [all, critical] = [tables, tables.filter((table) => table.critical)].map(sumOf);
  return [
    { measured_at, name: 'coverage', value: all.covered, total: all.columns },
    { measured_at, name: 'critical_coverage', value: critical.covered, total: critical.columns },
    { measured_at, name: 'orphan_columns', value: all.orphans, total: all.listed },
  ];
}

interface Definition extends Pick<Measure, 'group' | 'label' | 'unit' | 'bound'> {
  target: keyof Targets;
  /** `all` is oldest first, and ends with `last`. */
  detail(last: Measurement, all: Measurement[]): string;
  lacking(settings: HealthSettings): string;
}

const outOf = ({ value, total }: Measurement, noun: string): string =>
  `${formatCount(value)} of ${counted(total ?? 0, noun)}`;

function growth(last: Measurement, all: Measurement[]): string {
  const days = (last.measured_at - all[0].measured_at) / DAY;
  if (days < 1) return 'Its growth shows after a day.';
  const daily = (last.value - all[0].value) / days;
  const span = counted(Math.round(days), 'day');
  return `${daily < 0 ? 'Shrank' : 'Grew'} by ${formatAmount(Math.abs(daily), 'bytes')} a day over ${span}.`;
}

const latency = (label: string, target: keyof Targets): Definition => ({
  group: 'server',
  label,
  unit: 'ms',
  bound: 'at_most',
  target,
  detail: ({ total }) => `Of the latest ${counted(total ?? 0, 'question')}.`,
  lacking: () => 'No question was timed in the last two days.',
});

const SHARE = { group: 'coverage', unit: 'share', bound: 'at_least' } as const;

const DEFINITIONS: Record<Measurement['name'], Definition> = {
  coverage: {
    ...SHARE,
    label: 'Column coverage',
    target: 'coverage',
    detail: (last) => `The source of ${outOf(last, 'column')} is known.`,
    lacking: () => 'No derived table has a schema on record.',
  },
  critical_coverage: {
    ...SHARE,
    label: 'Coverage of critical datasets',
    target: 'criticalCoverage',
    detail: (last) => `The source of ${outOf(last, 'column')} is known.`,
    lacking: ({ criticalTags }) => `No derived table is tagged ${criticalTags.join(' or ')}.`,
  },
  orphan_columns: {
    ...SHARE,
    label: 'Orphan columns',
    bound: 'at_most',
    target: 'orphans',
    detail: (last) => `No edge starts or ends at ${outOf(last, 'column')}.`,
    lacking: () => 'No table has a schema on record.',
  },
  sql_read: {
    ...SHARE,
    label: 'SQL read',
    target: 'sqlRead',
    detail: (last) => `Read whole for ${outOf(last, 'write')} in 24 hours.`,
    lacking: () => 'No statement is known to have written in the last two days.',
  },
  latency_p50: latency('Query latency, p50', 'latencyP50'),
  latency_p95: latency('Query latency, p95', 'latencyP95'),
  storage_bytes: {
    group: 'server',
    label: 'Storage',
    unit: 'bytes',
    bound: 'at_most',
    target: 'storage',
    detail: growth,
    lacking: () => 'The daily compaction measures it.',
  },
};

/** An older measurement is history, and says nothing of the present. */
export const CURRENT_FOR = 2 * DAY;

/** `measurements` are oldest first. */
export function measureOf(
  name: Measurement['name'],
  measurements: Measurement[],
  settings: HealthSettings,
  period: Period,
): Measure {
  const { target, detail, lacking, ...definition } = DEFINITIONS[name];
  const all = measurements.filter((each) => each.name === name);
  const last = all.findLast(({ measured_at }) => measured_at > period.to - CURRENT_FOR);
  const value = last ? figureOf(last) : null;
  const samples = all.flatMap((each) => {
    const figure = figureOf(each);
    return figure === null || each.measured_at < period.from ? [] : { at: each.measured_at, value: figure };
  });
  return judged({
    name,
    ...definition,
    value,
    target: settings.targets[target],
    detail: last && value !== null ? detail(last, all) : lacking(settings),
    points: pointsOf(samples, period),
  });
}
