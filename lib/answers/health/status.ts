import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf } from '@/lib/answers/asking';
import type { Gap } from '@/lib/answers/shapes/common';
import type { Measure, Status } from '@/lib/answers/shapes/health';
import { may } from '@/lib/model/rights';
import { formatTime } from '@/lib/model/time';
import { formatAmount } from '@/lib/model/units';
import { counted, inWords, firstFew } from '@/lib/model/wording';
import { MEASUREMENT_NAMES, measurementsSince, type Measurement } from '@/lib/store/measurements';
import { currentSurvey } from './coverage';
import { freshnessMeasures } from './freshness';
import { periodOf } from './measure';
import { coverageMeasurements, CURRENT_FOR, measureOf } from './measured';
import { visibleCoverage } from './uncovered';
import { failuresOf, workMeasures } from './work';

const NAMED = 3;

function inBrief({ group, label, value, unit }: Measure): string {
  if (group === 'freshness') return `freshness of ${label}`;
  return `${label.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())} (${formatAmount(value ?? 0, unit)})`;
}

function verdictOf(measures: Measure[], gaps: Gap[]): Pick<Status, 'state' | 'summary'> {
  const missed = measures.filter(({ met }) => met === false);
  const targets =
    missed.length > 0
      ? `${counted(missed.length, 'target')} missed: ${inWords.format(firstFew(missed.map(inBrief), NAMED))}.`
      : 'Every target that is measured is met.';
  const has = (kind: Gap['kind']): boolean => gaps.some((gap) => gap.kind === kind);
  if (has('source_failing'))
    return {
      state: 'attention',
      summary: `A source of lineage is failing.${missed.length > 0 ? ` ${targets}` : ''}`,
    };
  if (has('no_lineage'))
    return { state: missed.length > 0 ? 'attention' : 'unknown', summary: 'No lineage is stored yet.' };

  const freshness = measures.filter(({ group }) => group === 'freshness');
  const isMeasured = freshness.some(({ met }) => met !== null);
  const calm = isMeasured ? 'ok' : 'unknown';
  const state = missed.length > 0 ? 'attention' : calm;
  const isBehind = freshness.some(({ behind, target }) => (behind ?? 0) > target);
  if (freshness.length === 0) return { state, summary: `Lineage is as old as its last import. ${targets}` };
  if (!isMeasured) return { state, summary: `No source has brought news for a day. ${targets}` };
  return {
    state,
    summary: `Lineage is ${isBehind ? 'behind' : 'current'}. ${targets}`,
  };
}

/**
 * Each measure that the viewer may see, against its target. `live` is what the server has measured of itself just
 * now. The stored history is of the whole store, so one who sees a part gets only their present coverage.
 */
export async function status(lineage: VisibleLineage, days: number, live: Measurement[]): Promise<Status> {
  const question = await asking(lineage, undefined);
  const { viewer, store, health } = lineage;
  const isAdmin = may(viewer, 'administer');
  const period = periodOf(question.at, days);
  const [survey, stored, freshness, work, errors] = await Promise.all([
    currentSurvey(question),
    viewer.sight.isWhole ? measurementsSince(store, Math.min(period.from, period.to - CURRENT_FOR)) : [],
    freshnessMeasures(lineage, period),
    isAdmin ? workMeasures(lineage, period) : [],
    isAdmin ? failuresOf(lineage, period) : [],
  ]);
  const seen = visibleCoverage(question, survey);
  const coverage = coverageMeasurements(seen.at, seen.tables);
  const names = isAdmin ? MEASUREMENT_NAMES : coverage.map(({ name }) => name);
  const measurements = [...stored, ...coverage, ...live];
  const measures = [
    ...freshness,
    ...work,
    ...names.map((name) => measureOf(name, measurements, health, period)),
  ];
  const stamp = stampOf(question, seen.gaps);
  return { ...stamp, ...verdictOf(measures, stamp.gaps), from: formatTime(period.from), measures, errors };
}
