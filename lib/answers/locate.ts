import { distance } from 'fastest-levenshtein';
import type { VisibleLineage } from '@/lib/access/gate';
import type { Place } from '@/lib/graph/reach';
import { Problem } from '@/lib/model/errors';
import {
  dashboardName,
  FILE_WORKSPACE,
  foldCase,
  formatName,
  nodeKey,
  readingsOf,
  splitMetastore,
  type Reading,
} from '@/lib/model/names';
import { shortNamesOf } from '@/lib/model/systems';
import { sourceGaps } from './asking';
import { asCode } from './describe';
import type { Gap } from './shapes/common';

const SUGGESTIONS = 5;

export interface Located extends Place {
  gaps: Gap[];
}

/** The canonical columns of a dataset, under any of its names, that were known at the time asked about. */
export async function columnsOf(lineage: VisibleLineage, dataset: number): Promise<number[]> {
  const all = await columnsEverOf(lineage, dataset);
  return all.filter((id) => lineage.twins.of(id).some(lineage.columns.existed));
}

async function columnsEverOf({ nodes, columns, twins }: VisibleLineage, dataset: number): Promise<number[]> {
  const members = nodes.members(dataset);
  await columns.load(members);
  return [...new Set(members.flatMap((member) => columns.of(member).map((id) => twins.canonical(id))))];
}

/** The candidates nearest to the text, if they are near enough to be what was meant. */
function nearest(text: string, candidates: string[]): string[] {
  const wanted = foldCase(text);
  const slack = Math.max(2, wanted.length / 4);
  return candidates
    .map((name) => ({ name, key: foldCase(name) }))
    .filter(({ key }) => key.includes(wanted) || Math.abs(key.length - wanted.length) <= slack)
    .map(({ name, key }) => ({ name, cost: key.includes(wanted) ? 1 : distance(key, wanted) }))
    .filter(({ cost }) => cost <= slack)
    .sort((a, b) => a.cost - b.cost || a.name.length - b.name.length)
    .slice(0, SUGGESTIONS)
    .map(({ name }) => name);
}

/** Whether the text is a visible outside table's name without its scheme, or without its address too. */
function isShortName({ nodes }: VisibleLineage, id: number, wanted: string): boolean {
  const key = nodes.key(id);
  return key.includes('://') && nodes.role(id) === 'dataset' && shortNamesOf(key).includes(wanted);
}

function findOutside(lineage: VisibleLineage, text: string): number[] {
  const { nodes } = lineage;
  const wanted = foldCase(text);
  return nodes.visible().filter((id) => nodes.members(id).some((name) => isShortName(lineage, name, wanted)));
}

/** A sync that cannot read dashboards is a gap in the answers about one. */
function gapsOfNode(lineage: VisibleLineage, node: number): Gap[] {
  const { nodes } = lineage;
  const isSynced =
    nodes.kind(node) === 'dashboard' && !nodes.key(node).startsWith(dashboardName(FILE_WORKSPACE, ''));
  return isSynced ? sourceGaps(lineage, 'dashboards') : [];
}

async function locateIn(
  lineage: VisibleLineage,
  node: number,
  { dataset: typed, path }: Reading,
): Promise<Located> {
  const gaps = gapsOfNode(lineage, node);
  if (path.length === 0) return { node, column: null, gaps };
  const { nodes, columns, twins } = lineage;
  const all = await columnsEverOf(lineage, node);
  const named = (name: string): number | undefined => {
    const key = foldCase(name);
    const among = (counts: (twin: number) => boolean): number | undefined =>
      all.find((id) => twins.of(id).some((twin) => columns.key(twin) === key && counts(twin)));
    // Where a rule renames columns, a name may mean one column on each side.
    return among(isOfTyped) ?? among(isIn);
  };
  const isIn = (column: number): boolean => nodes.canonical[columns.datasetOf[column]] === node;
  const typedKey = nodeKey(splitMetastore(typed).name);
  const isOfTyped = (column: number): boolean =>
    isIn(column) &&
    (nodes.key(columns.datasetOf[column]) === typedKey ||
      isShortName(lineage, columns.datasetOf[column], typedKey));

  const topLevel = named(path[0]);
  const column = topLevel ?? named(path.join('.'));
  if (column === undefined) {
    const meant = nearest(
      path.join('.'),
      all.map((id) => columns.spelling(id)),
    );
    const dataset = nodes.name(node);
    const suggestions = [...meant.map((name) => formatName(dataset, name)), dataset];
    throw new Problem('unknown_name', `No column "${path.join('.')}" is known in ${dataset}.`, suggestions);
  }
  const message = `Lineage is kept by column, so this follows all of ${asCode(columns.spelling(column))}, not one field of it.`;
  return {
    node: nodes.canonical[columns.datasetOf[column]],
    column,
    gaps: topLevel !== undefined && path.length > 1 ? [...gaps, { kind: 'struct_field', message }] : gaps,
  };
}

async function unknown(lineage: VisibleLineage, text: string, readings: Reading[]): Promise<Problem> {
  const { nodes, columns } = lineage;
  const byName = new Map(nodes.visible().map((id) => [nodes.name(id), id]));
  if (byName.size === 0) {
    const cause = lineage.viewer.sight.isWhole
      ? 'the store is empty. Import or sync first.'
      : 'nothing here is visible to you. Ask an admin for access.';
    return new Problem('unknown_name', `Nothing is known as "${text}": ${cause}`);
  }
  const [asDataset, asColumn] = readings;
  const names = [...byName.keys()];
  const withColumn: string[] = [];
  for (const name of asColumn ? nearest(asColumn.dataset, names) : []) {
    const all = await columnsOf(lineage, byName.get(name) ?? -1);
    const column = all.find((id) => columns.key(id) === foldCase(asColumn.path[0]));
    if (column !== undefined) withColumn.push(formatName(name, columns.spelling(column)));
  }
  const suggestions = [...withColumn, ...nearest(asDataset.dataset, names)].slice(0, SUGGESTIONS);
  return new Problem('unknown_name', `Nothing is known as "${text}".`, suggestions);
}

/** The node or column that a name means, through any alias; or a `Problem` with what may have been meant. */
export async function locate(lineage: VisibleLineage, text: string): Promise<Located> {
  const { nodes } = lineage;
  const readings = readingsOf(text);
  const ways = [
    ({ dataset }: Reading) => nodes.find(dataset),
    ({ dataset }: Reading) =>
      /[./]/.test(dataset) && !dataset.includes('://') ? findOutside(lineage, dataset) : [],
  ];
  for (const find of ways) {
    for (const reading of readings) {
      const namesakes = find(reading);
      // A later namesake must not make a frozen link ambiguous.
      const known = namesakes.filter((id) => nodes.members(id).some(nodes.existed));
      const found = known.length > 0 ? known : namesakes;
      if (found.length === 1) return locateIn(lineage, found[0], reading);
      if (found.length === 0) continue;
      const column = reading.path.length > 0 ? reading.path.join('.') : null;
      const choices = found.map((id) => formatName(nodes.name(id), column)).sort();
      throw new Problem('ambiguous_name', `"${text}" names ${found.length} datasets. Choose one.`, choices);
    }
  }
  throw await unknown(lineage, text, readings);
}
