import type { Asking } from '@/lib/answers/asking';
import { hiddenGap } from '@/lib/answers/describe';
import type { Fringe } from '@/lib/answers/fringe';
import { traceGaps } from '@/lib/answers/metrics/root';
import { PairGaps } from '@/lib/answers/pair-gaps';
import type { Gap } from '@/lib/answers/shapes/common';
import type { Testimony } from '@/lib/answers/testimony';
import { indirectLinksInto } from '@/lib/answers/trace-uses';
import type { Reach } from '@/lib/graph/reach';
import type { Span } from '@/lib/graph/spans';
import { spansOf } from '@/lib/graph/spans-into';
import { groupBy } from '@/lib/model/multimap';
import { counted } from '@/lib/model/wording';
import { type Ancestor, inputsOf } from './ancestry';

export interface Surveyed {
  reach: Reach;
  fringe: Fringe;
  ancestors: Ancestor[];
  /** The derivations of their datasets, and who states the edges into those that have one. */
  derived: Span[];
  testimony: Testimony;
}

/** The links with an edge that no SQL accounts for, or that only one origin states. */
function doubtsOf(
  { lineage: { nodes, columns }, moment }: Asking,
  { reach, ancestors, derived, testimony }: Surveyed,
): Record<'withoutSql' | 'contested', number[]> {
  const withSql = new Set(derived.map((span) => moment.target(span.link_id)));
  const [withoutSql, contested] = [new Set<number>(), new Set<number>()];
  for (const link of reach.crossed)
    if (nodes.isShown(moment.target(link)) && !withSql.has(moment.target(link))) withoutSql.add(link);
  const judged = new Set<string>();
  for (const { column, dataset } of ancestors) {
    if (!withSql.has(dataset) || !columns.isShown(column)) continue;
    for (const [input, stating] of inputsOf(reach, column)) {
      // The many edges of a link are judged alike.
      const key = `${stating} ${columns.isShown(input)}`;
      if (judged.has(key)) continue;
      judged.add(key);
      // A file may be the text of any job, but what one job ran says nothing of another.
      let [hasCode, allHaveSql] = [false, true];
      const spans = stating.flatMap((link) => spansOf(moment, link));
      for (const [process, ofProcess] of groupBy(spans, (span) => span.process_id)) {
        const ids = ofProcess.map((span) => span.link_id);
        const isContested = testimony.aloneIn(process, ids) !== undefined;
        if (isContested && columns.isShown(input)) contested.add(ids[0]);
        const origins = testimony.originsOf(process, ids);
        hasCode ||= origins.includes('code');
        allHaveSql &&= isContested || origins.includes('sql');
      }
      if (!hasCode && !allHaveSql) withoutSql.add(stating[0]);
    }
  }
  return { withoutSql: [...withoutSql], contested: [...contested] };
}

/** The visible datasets on the way whose SQL has gaps. */
function partlyRead({ lineage: { nodes }, moment }: Asking, { derived }: Surveyed): number[] {
  return derived
    .filter((span) => moment.links.kind(span.link_id) === 'partly_derived')
    .map((span) => moment.target(span.link_id))
    .filter((target) => nodes.isShown(target) && nodes.role(target) === 'dataset');
}

function cycleGap(ancestors: Ancestor[]): Gap[] {
  const count = ancestors.filter(({ cycle }) => cycle).length;
  const message = `${counted(count, 'column')} feed one another in a cycle, so they have no order among themselves.`;
  return count === 0 ? [] : [{ kind: 'cycle', message, count }];
}

/** What the whole derivation could not see, whichever part of it is listed. */
export async function gapsOf(question: Asking, surveyed: Surveyed): Promise<Gap[]> {
  const { lineage, moment } = question;
  const { fringe, ancestors } = surveyed;
  const gaps = new PairGaps(lineage.nodes, moment, 'up');
  const { withoutSql, contested } = doubtsOf(question, surveyed);
  const datasets = ancestors.map(({ dataset }) => dataset);
  const stoppedAt = fringe.tableOnly.map((link) => moment.source(link));
  const joined = indirectLinksInto(moment, new Set(datasets)).map((link) => moment.source(link));
  return [
    ...(await traceGaps(question, surveyed.reach.root)),
    ...hiddenGap(lineage.nodes, datasets, fringe.processes, stoppedAt, joined),
    ...gaps.ofLinks(
      'table_only',
      fringe.tableOnly,
      (count) => `More source fields may lie past ${counted(count, 'hop')} whose columns are unknown.`,
    ),
    ...gaps.ofLinks(
      'no_sql',
      withoutSql,
      (count) =>
        `No SQL is on record for ${counted(count, 'hop')}: the inputs are known, but not the expression.`,
    ),
    ...gaps.ofNodes(
      'partial_sql',
      partlyRead(question, surveyed),
      (count) =>
        `The SQL behind ${counted(count, 'dataset')} was resolved only in part, so inputs may be missing.`,
    ),
    ...gaps.ofLinks(
      'disagreement',
      contested,
      (count) =>
        `Unity Catalog and the SQL list different inputs on ${counted(count, 'hop')}. Those of both are followed.`,
    ),
    ...gaps.unpaired(fringe.unpaired),
    ...cycleGap(ancestors),
  ];
}
