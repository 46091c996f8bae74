/**
 * A short way to write lineage in tests. `raw.hives#mass` is the column `mass` of `farm.raw.hives`, and the
 * arrow gives the kind of an edge. Times are days of March 2026.
 */
import type { Edge } from '@/lib/answers/shapes/edges';
import type { Trace } from '@/lib/answers/shapes/trace';
import type { EdgeKind } from '@/lib/model/kinds';
import { formatName } from '@/lib/model/names';
import { DAY, formatTime, HOUR, MINUTE } from '@/lib/model/time';

/** The catalog, workspace, bucket and namespace of whatever names no other. */
export const HOME = 'farm';

const ARROWS: Record<EdgeKind, string> = { direct: '->', indirect: '~>', table: '=>', read: '..>' };

export const march = (day: number, hour = 12, minute = 0) =>
  Date.UTC(2026, 2, 1) + (day - 1) * DAY + hour * HOUR + minute * MINUTE;

export const atText = (at?: number) => (at === undefined ? undefined : formatTime(at));

export interface End {
  dataset: string;
  column: string | null;
}

export function parseEnd(text: string): End {
  const [name, column = null] = text.split('#');
  return { dataset: /^[^.:/]+\.[^.:/]+$/.test(name) ? `${HOME}.${name}` : name, column };
}

export function parseEdge(text: string) {
  const [source, arrow, target] = text.split(/ (->|~>|=>) /);
  if (!target) throw new Error(`No arrow in "${text}"`);
  const kind = (Object.keys(ARROWS) as EdgeKind[]).find((kind) => ARROWS[kind] === arrow)!;
  return { source: parseEnd(source), target: parseEnd(target), kind };
}

/** The name as a user would type it. */
export function fullName(text: string) {
  const { dataset, column } = parseEnd(text);
  return formatName(dataset, column);
}

export function showEnd(dataset: string, column: string | null = null) {
  const name = dataset.startsWith(`${HOME}.`) ? dataset.slice(HOME.length + 1) : dataset;
  return column === null ? name : `${name}#${column}`;
}

export function showEdge(edge: Edge) {
  const source = showEnd(edge.source_dataset, edge.source_column);
  return `${source} ${ARROWS[edge.kind]} ${showEnd(edge.target_dataset, edge.target_column)}`;
}

/** Such as `2 mart.sales#total (gone)`: the depth, then the node. */
export function showNodes({ nodes }: { nodes: Omit<Trace['nodes'][number], 'kind'>[] }) {
  return nodes
    .map((node) => `${node.depth} ${showEnd(node.dataset, node.column)}${node.gone ? ' (gone)' : ''}`)
    .sort();
}

export const gapKinds = (answer: Pick<Trace, 'gaps'>) => answer.gaps.map((gap) => gap.kind);

export const namesOf = (nodes: { name: string }[]) => nodes.map((node) => showEnd(node.name)).sort();
