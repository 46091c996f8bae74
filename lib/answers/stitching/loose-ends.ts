/** Where the graph stops at another system's border. */
import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf, type Asking } from '@/lib/answers/asking';
import { asCode } from '@/lib/answers/describe';
import {
  END_KINDS,
  MAX_WEIGHT,
  type LooseEnd,
  type LooseEnds,
  type LooseEndsInput,
  type Match,
} from '@/lib/answers/shapes/stitching';
import { isOutside, type Direction } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { compareNames, foldCase, isCatalogName, isPath, placeOf } from '@/lib/model/names';
import { isReporting, parametersIn, systemOf } from '@/lib/model/systems';
import { pause } from '@/lib/model/turns';
import { counted, inWords } from '@/lib/model/wording';
import { liveDatasets, reached } from './border';
import { keptPerSight, pageOf } from './listing';
import { dismissals } from './log';
import { suggested } from './matches';

type Verdict = Pick<LooseEnd, 'kind' | 'finding' | 'next_step'>;

/** What is known of an outside dataset. */
interface Traits {
  key: string;
  parameters: string[];
  isFed: boolean;
  isWritten: boolean;
  isRead: boolean;
  feedsReport: boolean;
  isAccepted: boolean;
  best: Match | undefined;
}

const expected = (finding: string): Verdict => ({ kind: 'expected', finding, next_step: '' });

function unfed({ key, isWritten, feedsReport, best }: Traits): Verdict {
  const gap = (finding: string, next_step: string): Verdict => ({ kind: 'unfed', finding, next_step });
  if (isReporting(key))
    return gap(
      'Its query names no source that could be read.',
      "See what the report's import could not read, or declare the edges.",
    );
  if (isWritten)
    return gap(
      'It is written, from no known source.',
      "Import the writer's definition, or declare its edges.",
    );
  if (isPath(key))
    return gap(
      'It is read, and nothing known writes it.',
      'Import the job that writes it, or declare where it comes from.',
    );
  if (feedsReport || best)
    return gap(
      'It is read, and nothing known feeds it.',
      'Import the job that loads it, or merge it with the dataset that it is.',
    );
  return expected('It is read and never written, as the tables of an application are.');
}

/** Undefined where lineage passes through. */
function verdictOn(traits: Traits): Verdict | undefined {
  const { key, parameters, isFed, isWritten, isRead, isAccepted } = traits;
  if (parameters.length === 0 && (isRead ? isFed : !isWritten)) return undefined;
  if (isAccepted) return expected('A steward has said that lineage ends here.');
  if (parameters.length > 0) {
    const finding = `Its name holds ${inWords.format(parameters.map(asCode))}, which had no value.`;
    return {
      kind: 'parameter',
      finding,
      next_step: 'Add an alias rule for its prefix, or merge it with the dataset that it is.',
    };
  }
  if (isRead) return unfed(traits);
  if (isReporting(key)) return expected('It is part of a report.');
  const next_step = 'Import or declare what reads it, or merge it with the dataset that it is.';
  return { kind: 'unread', finding: 'It is written, and nothing known reads it.', next_step };
}

function weightOf({ lineage: { nodes }, moment }: Asking, roots: number[], directions: Direction[]): number {
  const hanging = directions.flatMap((direction) => [...reached(moment, roots, direction, MAX_WEIGHT)]);
  // A walk that stopped short has met processes too.
  if (hanging.length >= MAX_WEIGHT) return MAX_WEIGHT;
  return new Set(hanging.filter((id) => nodes.role(id) !== 'process')).size;
}

const systemLabel = (name: string): string =>
  systemOf(name) ?? (name.startsWith('/Volumes') ? 'Volumes' : 'File');

async function datasetEnds(question: Asking, outside: number[]): Promise<LooseEnd[]> {
  const { lineage, moment } = question;
  const { nodes } = lineage;
  const [{ byName }, isAccepted] = await Promise.all([suggested(question), dismissals(question)]);
  const ofKind = (kind: string): number[] =>
    moment.links.where((link) => moment.holds[link] === 1 && moment.links.kind(link) === kind);
  const written = new Set(ofKind('write').map((link) => moment.target(link)));
  const readUnpaired = new Set(ofKind('unpaired').map((link) => moment.source(link)));

  const ends: LooseEnd[] = [];
  for (const id of outside) {
    await pause();
    const [sources, readers] = [reached(moment, [id], 'up', 1), reached(moment, [id], 'down', 1)];
    const [name, matches] = [nodes.name(id), byName.get(id) ?? []];
    const verdict = verdictOn({
      key: nodes.key(id),
      parameters: parametersIn(name),
      isFed: sources.size > 0,
      isWritten: sources.size > 0 || written.has(id),
      isRead: readers.size > 0 || readUnpaired.has(id),
      feedsReport: [...readers].some(
        (each) => nodes.role(each) === 'consumer' || isReporting(nodes.key(each)),
      ),
      isAccepted: isAccepted(id),
      best: matches[0],
    });
    if (!verdict) continue;
    const isGap = verdict.kind !== 'expected';
    ends.push({
      ...verdict,
      ...(isGap &&
        matches[0] && { next_step: `Merge it with ${asCode(matches[0].dataset.name)}, if they are one.` }),
      system: systemLabel(name),
      name,
      node_kind: nodes.kind(id),
      weight: weightOf(question, [id], ['up', 'down']),
      matches: isGap ? matches : [],
    });
  }
  return ends;
}

/** The servers, buckets and models none of whose datasets is upstream or downstream of Unity Catalog. */
function cutOffSystems(question: Asking, outside: number[]): LooseEnd[] {
  const { lineage, moment } = question;
  const { nodes } = lineage;
  // Of a hidden dataset only the kind may be used.
  const isOwn = (id: number): boolean =>
    nodes.kind(id) === 'volume' ||
    (nodes.isShown(id) ? isCatalogName(nodes.key(id)) : !isOutside(nodes.kind(id)));
  const own = nodes.inOrder().ids.filter((id) => nodes.role(id) === 'dataset' && isOwn(id));
  const [up, down] = [reached(moment, own, 'up'), reached(moment, own, 'down')];
  // A server one of whose tables is joined to the catalog's has a path too.
  const joined = new Set(
    [...own, ...up, ...down].flatMap((id) =>
      nodes.aliases(id).map((alias) => placeOf(nodes.key(alias)).system),
    ),
  );
  return [...groupBy(outside, (id) => placeOf(nodes.key(id)).system)]
    .filter(
      ([place, ids]) =>
        place !== '' && !joined.has(place) && !ids.some((id) => isOwn(id) || up.has(id) || down.has(id)),
    )
    .map(([, ids]) => ({
      kind: 'cut_off',
      system: systemLabel(nodes.name(ids[0])),
      name: placeOf(nodes.name(ids[0])).system,
      node_kind: null,
      weight: Math.min(MAX_WEIGHT, ids.length + weightOf(question, ids, ['up', 'down'])),
      finding: `It has ${counted(ids.length, 'dataset')}, and no path to or from Unity Catalog.`,
      next_step: 'Import the job that moves its data, or add an alias rule if the catalog has its tables.',
      matches: [],
    }));
}

/** A lakehouse has many landing places, with much behind each, and most are where its data really starts. */
function tierOf({ kind, name, matches }: LooseEnd): number {
  if (matches.length > 0) return 0;
  return kind === 'unfed' && isPath(name) ? 2 : 1;
}

const survey = keptPerSight(async (question) => {
  const { outside } = liveDatasets(question);
  const ends = [...(await datasetEnds(question, outside)), ...cutOffSystems(question, outside)];
  ends.sort((a, b) => tierOf(a) - tierOf(b) || b.weight - a.weight || compareNames(a.name, b.name));
  const gaps = groupBy(
    ends.filter(({ kind }) => kind !== 'expected'),
    ({ system }) => system,
  );
  const systems = [...groupBy(outside, (id) => systemLabel(question.lineage.nodes.key(id)))]
    .map(([system, ids]) => ({ system, datasets: ids.length, gaps: gaps.get(system)?.length ?? 0 }))
    .sort((a, b) => b.gaps - a.gaps || compareNames(a.system, b.system));
  return { ends, systems };
});

function summaryOf(systems: LooseEnds['systems'], expectedEnds: number): string {
  if (systems.length === 0) return 'No dataset of another system is known to you.';
  const open = systems.filter(({ gaps }) => gaps > 0);
  const count = open.reduce((sum, { gaps }) => sum + gaps, 0);
  const found =
    count === 0
      ? `No loose end was found in ${counted(systems.length, 'outside system')}. What was never imported cannot show here.`
      : `Lineage has ${counted(count, 'loose end')} in ${counted(open.length, 'system')}.`;
  return expectedEnds === 0
    ? found
    : `${found} It starts or ends as expected at ${counted(expectedEnds, 'dataset')}.`;
}

export async function looseEnds(lineage: VisibleLineage, input: LooseEndsInput): Promise<LooseEnds> {
  const question = await asking(lineage, undefined);
  const [{ ends, systems }, { gaps }] = await Promise.all([survey(question), suggested(question)]);
  const count = (list: LooseEnd[], wanted: string): number =>
    list.filter(({ kind }) => kind === wanted).length;
  const ofSystem = ends.filter(({ system }) => foldCase(system) === foldCase(input.system ?? system));
  const chosen = ofSystem.filter(({ kind }) => (input.kind ? kind === input.kind : kind !== 'expected'));
  const { matched, page } = pageOf(chosen, input, ({ name }) => [name]);
  return {
    ...stampOf(question, gaps),
    summary: summaryOf(systems, count(ends, 'expected')),
    total: Object.fromEntries(END_KINDS.map((kind) => [kind, count(ofSystem, kind)])) as LooseEnds['total'],
    systems,
    matched,
    ends: page,
  };
}
