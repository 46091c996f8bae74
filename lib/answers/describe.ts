import type { Nodes } from '@/lib/graph/nodes';
import type { Place } from '@/lib/graph/reach';
import { formatName, placeOf, splitProcess, workspaceNodeOf } from '@/lib/model/names';
import type { Asking } from './asking';
import type { NodeRef } from './shapes/common';
import type { Root } from './shapes/trace';

export function refOf(nodes: Nodes, id: number): NodeRef {
  return { name: nodes.name(id), label: nodes.label(id), kind: nodes.kind(id) };
}

/** The distinct nodes, in order of name. */
export function refsOf(nodes: Nodes, ids: number[], limit?: number): NodeRef[] {
  const order = nodes.inOrder();
  const places = new Int32Array(ids.map((id) => order.rank[id])).sort();
  const distinct = places.filter((place, index) => place !== places[index - 1]);
  return Array.from(distinct.subarray(0, limit), (place) => refOf(nodes, order.ids[place]));
}

/** The name of a process's workspace, or else its id or namespace. */
export function workspaceOf(nodes: Nodes, process: number): string {
  const workspace = nodes.beside(process, workspaceNodeOf(nodes.key(process)));
  const stated = workspace === undefined ? undefined : nodes.attribute(workspace, 'label');
  return stated ?? splitProcess(nodes.spelling(process)).workspace;
}

/** A dataset's catalog and schema or its system and folder; a process's workspace. */
export function placeTextOf(nodes: Nodes, id: number): string {
  if (nodes.role(id) !== 'dataset') return workspaceOf(nodes, id);
  const name = nodes.name(id);
  return name.slice(0, Math.max(0, name.length - placeOf(nodes.spelling(id)).label.length - 1));
}

export function rootOf({ lineage: { nodes, columns }, moment }: Asking, place: Place): Root {
  const dataset = nodes.name(place.node);
  const column = place.column === null ? null : columns.spelling(place.column);
  return {
    name: formatName(dataset, column),
    label: column ?? nodes.label(place.node),
    dataset,
    column,
    kind: nodes.kind(place.node),
    gone: moment.gone[place.node] === 1,
  };
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A name as a Markdown code span, fenced by more backticks than it holds in a row. */
export function asCode(name: string): string {
  const longest = Math.max(0, ...(name.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + space + name + space + fence;
}
