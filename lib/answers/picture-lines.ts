import type { Link } from '@/lib/graph/changes';
import type { Lineage } from '@/lib/graph/lineage';
import type { Reach } from '@/lib/graph/reach';
import { isEdge } from '@/lib/graph/timeline';
import type { Line } from './shapes/picture';

/** The card or group that a node is drawn in. */
export interface Box {
  id: string;
  depth: number;
  isGroup: boolean;
  /** The columns that have a row. */
  rows: Set<number>;
  /** Columns were reached that have none. */
  hidesRows: boolean;
}

/** The lines of one walk: row to row where both rows are drawn, and otherwise box to box. */
export function linesOf(lineage: Lineage, reach: Reach, unfollowed: Link[], boxes: Map<number, Box>): Line[] {
  const { columns, twins } = lineage;
  const { moment, direction, graph, crossed, root } = reach;
  const lines = new Map<string, Line>();

  function draw(
    link: Link,
    near: Box | undefined,
    nearColumn: number | null,
    farColumn: number | null,
  ): void {
    const far = boxes.get(moment.far(link, direction));
    const kind = isEdge(link) ? link.kind : 'table';
    if (!near || !far) return;
    const farRow = farColumn !== null && far.rows.has(farColumn) ? farColumn : null;
    if (near === far && (farRow === null || farRow === nearColumn)) return;
    // Groups are so densely joined that only the lines to the next level help to read them.
    if (near.isGroup && far.isGroup && Math.abs(far.depth) !== Math.abs(near.depth) + 1) return;
    const name = (column: number | null): string | null =>
      column === null ? null : columns.spelling(column);
    const ends = [
      { box: near.id, column: name(nearColumn) },
      { box: far.id, column: name(farRow) },
    ];
    const [from, to] = direction === 'down' ? ends : ends.reverse();
    const line = {
      source: from.box,
      source_column: from.column,
      target: to.box,
      target_column: to.column,
      kind,
    };
    lines.set(JSON.stringify(line), line);
  }

  const walked = new Set([
    root.column,
    ...reach.ids.filter((_, at) => !boxes.get(reach.datasets[at])?.isGroup),
  ]);
  for (const box of new Set(boxes.values())) {
    for (const row of [...box.rows].filter((column) => walked.has(column))) {
      const drawn = new Set<Box | undefined>();
      for (const twin of twins.of(row)) {
        graph.adjacency.forEach(twin, crossed, (next, id) => {
          const link = moment.links[id];
          const far = boxes.get(moment.far(link, direction));
          // A hub has thousands of edges into each group.
          if (far?.isGroup && drawn.has(far)) return;
          drawn.add(far);
          draw(link, box, row, link.kind === 'direct' ? twins.canonical(next) : null);
        });
      }
    }
  }

  const joined = new Map<Box, Set<string>>();
  const joinBoxes = (link: Link, near: Box): void => {
    const key = `${link.kind} ${boxes.get(moment.far(link, direction))?.id}`;
    const done = joined.get(near) ?? new Set<string>();
    if (!done.has(key)) draw(link, near, null, null);
    joined.set(near, done.add(key));
  };
  const rootIsDataset = lineage.nodes.role(root.node) === 'dataset';
  for (const { link_id, process_id } of moment.spansCrossing(crossed)) {
    const link = moment.links[link_id];
    const near = boxes.get(
      !rootIsDataset && process_id === root.node ? root.node : moment.near(link, direction),
    );
    if (near && (root.column === null || near.isGroup || near.hidesRows)) joinBoxes(link, near);
  }
  for (const link of unfollowed) {
    const near = boxes.get(moment.near(link, direction));
    if (near) joinBoxes(link, near);
  }
  return [...lines.values()];
}
