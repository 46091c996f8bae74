import type { Asking } from '@/lib/answers/asking';
import { derivationSpans } from '@/lib/answers/derivations';
import { hiddenGap } from '@/lib/answers/describe';
import { PairGaps } from '@/lib/answers/pair-gaps';
import type { Gap } from '@/lib/answers/shapes/common';
import type { Place } from '@/lib/graph/reach';
import { spansOf } from '@/lib/graph/spans-into';
import type { Spread } from '@/lib/graph/spread';
import { groupBy } from '@/lib/model/multimap';
import { counted } from '@/lib/model/wording';

/**
 * Unity Catalog records no join or filter. They are known where the SQL by which a process writes the target was read
 * without a gap or, with no SQL, where the process reports some. The flows out of the roots' own datasets are those
 * that may hide a break, so they are counted.
 */
function flowsOfUnknownJoins(question: Asking, roots: Place[]): number[] {
  const { moment } = question;
  const { links } = moment;
  const flows = [...new Set(roots.map(({ node }) => node))]
    .flatMap((dataset) => moment.linksAt(dataset, 'down'))
    .filter(
      (link) =>
        links.isFlow(link) &&
        moment.source(link) !== moment.target(link) &&
        !moment.isDeadEnd(moment.target(link), 'down'),
    );
  const derivations = groupBy(
    derivationSpans(question, new Set(flows.map((link) => moment.target(link)))),
    (span) => `${moment.target(span.link_id)} ${span.process_id}`,
  );
  const writersOf = (link: number): number[] => spansOf(moment, link).map((span) => span.process_id);
  function knowsJoins(target: number, writer: number): boolean {
    const read = derivations.get(`${target} ${writer}`);
    if (read) return read.every((span) => links.kind(span.link_id) === 'derived');
    return moment
      .linksAt(target, 'up')
      .some((link) => links.kind(link) === 'indirect' && writersOf(link).includes(writer));
  }
  return flows.filter((flow) => !writersOf(flow).every((writer) => knowsJoins(moment.target(flow), writer)));
}

export function joinUseGap(question: Asking, roots: Place[]): Gap[] {
  return new PairGaps(question.lineage.nodes, question.moment, 'down').ofLinks(
    'join_use_unknown',
    flowsOfUnknownJoins(question, roots),
    (count) =>
      `Join and filter use is unknown for ${counted(count, 'flow')} out of here, and may be further down: ` +
      'their SQL is missing or was read only in part, so more may be affected than is listed.',
  );
}

/** What an impact could not see, or left out. */
export function gapsOf(question: Asking, roots: Place[], spread: Spread): Gap[] {
  const { lineage, moment } = question;
  const gaps = new PairGaps(lineage.nodes, moment, 'down');
  const { from, to } = spread.stretches[2];
  const tableEdges = [...spread.links.subarray(from, to)].filter(
    (link) => link >= 0 && moment.links.kind(link) === 'table',
  );
  const actors = spread.actors.map(({ node }) => node);
  return [
    ...hiddenGap(lineage.nodes, spread.touched, actors),
    ...joinUseGap(question, roots),
    ...gaps.ofLinks(
      'table_only',
      tableEdges,
      (count) => `What lies past ${counted(count, 'hop')} whose columns are unknown is only possible.`,
    ),
    ...gaps.unpaired(spread.unpaired),
    ...gaps.gone(spread.leftOut),
  ];
}
