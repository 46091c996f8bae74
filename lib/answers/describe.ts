import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Place } from '@/lib/graph/reach';
import { nounOf, type NodeKind } from '@/lib/model/kinds';
import { compareNames, formatName, placeOf, splitProcess } from '@/lib/model/names';
import { systemOf } from '@/lib/model/systems';
import { counted, inWords } from '@/lib/model/wording';
import type { Asking } from './asking';
import type { Gap, NodeRef } from './shapes/common';
import type { Root } from './shapes/trace';

export function refOf(nodes: VisibleNodes, id: number): NodeRef {
  return { name: nodes.name(id), label: nodes.label(id), kind: nodes.kind(id) };
}

/** The distinct nodes, in order of name. */
export function refsOf(nodes: VisibleNodes, ids: number[], limit?: number): NodeRef[] {
  const order = nodes.inOrder();
  const places = new Int32Array(ids.map((id) => order.rank[id])).sort();
  const distinct = places.filter((place, index) => place !== places[index - 1]);
  return Array.from(distinct.subarray(0, limit), (place) => refOf(nodes, order.ids[place]));
}

/** The name of a process's workspace, or else its id or namespace. Empty where that would only repeat its system. */
export function workspaceOf(nodes: VisibleNodes, process: number): string {
  const name = nodes.spelling(process);
  if (/^(?:process|dashboard):/.test(name) && systemOf(name)) return '';
  return nodes.ofWorkspace(process, 'label') ?? splitProcess(name).workspace;
}

/** A dataset's catalog and schema or its system and folder; a process's workspace. */
export function placeTextOf(nodes: VisibleNodes, id: number): string {
  if (!nodes.isShown(id)) return 'hidden';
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

/** Such as "2 alerts and 1 dashboard". */
export function countedByKind(nodes: VisibleNodes, ids: number[]): string {
  const counts = new Map<NodeKind | 'dataset', number>();
  for (const id of ids) {
    const kind = nodes.role(id) === 'dataset' ? 'dataset' : nodes.kind(id);
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return inWords.format(
    [...counts]
      .sort(([a], [b]) => compareNames(a, b))
      .map(([kind, count]) => counted(count, kind === 'dataset' ? kind : nounOf(kind))),
  );
}

/** Says how many of the nodes in an answer are placeholders. */
export function hiddenGap(nodes: VisibleNodes, ...lists: number[][]): Gap[] {
  const hidden: number[] = [];
  const met = new Uint8Array(nodes.size);
  for (const ids of lists) {
    for (const id of ids) {
      if (met[id] === 0 && !nodes.isShown(id)) hidden.push(id);
      met[id] = 1;
    }
  }
  const message = `Shown without names, since you may not see them: ${countedByKind(nodes, hidden)}.`;
  return hidden.length === 0 ? [] : [{ kind: 'hidden', message, count: hidden.length }];
}

/** A name as a Markdown code span, fenced by more backticks than it holds in a row. */
export function asCode(name: string): string {
  const longest = Math.max(0, ...(name.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + space + name + space + fence;
}
