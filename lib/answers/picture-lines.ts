import type { VisibleLineage } from '@/lib/access/gate';
import { LINK_KINDS } from '@/lib/graph/links';
import type { Reach } from '@/lib/graph/reach';
import type { Asking } from './asking';
import type { Line } from './shapes/picture';
import type { ColumnUse } from './trace-uses';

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

/** Groups are so densely joined that only the lines to the next level help to read them. */
function isLegible(near: Box, far: Box): boolean {
  return !near.isGroup || !far.isGroup || Math.abs(far.depth) === Math.abs(near.depth) + 1;
}

/** The lines of one walk: row to row where both rows are drawn, and otherwise box to box. Some repeat. */
export function linesOf(
  lineage: VisibleLineage,
  reach: Reach,
  unfollowed: number[],
  boxes: Map<number, Box>,
): Line[] {
  const { columns, twins } = lineage;
  const { moment, direction, graph, root } = reach;
  const { links } = moment;
  const crossed = new Uint8Array(links.size);
  for (const link of reach.crossed) crossed[link] = 1;
  const boxOf = Array.from({ length: lineage.nodes.size }, (_, node) => boxes.get(node));
  const lines: Line[] = [];

  function draw(
    link: number,
    near: Box | undefined,
    nearColumn: number | null,
    farColumn: number | null,
  ): void {
    const far = boxOf[moment.far(link, direction)];
    const kind = links.edgeKind(link) ?? 'table';
    if (!near || !far) return;
    const farRow = farColumn !== null && far.rows.has(farColumn) ? farColumn : null;
    if (near === far && (farRow === null || farRow === nearColumn)) return;
    if (!isLegible(near, far)) return;
    const name = (column: number | null): string | null =>
      column === null ? null : columns.spelling(column);
    const ends = [
      { box: near.id, column: name(nearColumn) },
      { box: far.id, column: name(farRow) },
    ];
    const [from, to] = direction === 'down' ? ends : ends.reverse();
    lines.push({
      source: from.box,
      source_column: from.column,
      target: to.box,
      target_column: to.column,
      kind,
    });
  }

  /** `drawn` has a bit for each kind of line that has been drawn to a box. */
  function isFirstOfKind(drawn: Map<Box | undefined, number>, far: Box | undefined, link: number): boolean {
    const kind = 1 << LINK_KINDS.indexOf(links.kind(link));
    const kinds = drawn.get(far) ?? 0;
    if (kinds & kind) return false;
    drawn.set(far, kinds | kind);
    return true;
  }

  const walked = new Set([root.column, ...reach.ids.filter((_, at) => !boxOf[reach.datasets[at]]?.isGroup)]);
  for (const box of new Set(boxes.values())) {
    for (const row of [...box.rows].filter((column) => walked.has(column))) {
      const drawn = new Map<Box | undefined, number>();
      for (const twin of twins.of(row)) {
        graph.adjacency.forEach(twin, crossed, (next, link) => {
          const far = boxOf[moment.far(link, direction)];
          // A hub has thousands of edges into each group, and one line of each kind does for them.
          if (far?.isGroup && !isFirstOfKind(drawn, far, link)) return;
          draw(link, box, row, next === twin && links.kind(link) !== 'direct' ? null : twins.canonical(next));
        });
      }
    }
  }

  const joined = new Map([...boxes.values()].map((box) => [box, new Map<Box | undefined, number>()]));
  function joinBoxes(link: number, near: Box | undefined): void {
    const drawn = near && joined.get(near);
    if (drawn && isFirstOfKind(drawn, boxOf[moment.far(link, direction)], link)) draw(link, near, null, null);
  }
  // A process that is the root stands in for the near end of its own links.
  const ofRoot = new Set(lineage.nodes.role(root.node) === 'dataset' ? [] : moment.linksOf(root.node));
  for (const link of reach.crossed) {
    const near = boxOf[ofRoot.has(link) ? root.node : moment.near(link, direction)];
    if (root.column === null || near?.hidesRows) joinBoxes(link, near);
  }
  for (const link of unfollowed) joinBoxes(link, boxOf[moment.near(link, direction)]);
  return lines;
}

/** From each column, or its box if it has no row, to the dataset whose rows it decides. */
export function decidingLines(
  { lineage, moment }: Asking,
  uses: ColumnUse[],
  boxes: Map<number, Box>,
): Line[] {
  return uses.flatMap(({ column, link }): Line[] => {
    const [from, to] = [boxes.get(moment.source(link)), boxes.get(moment.target(link))];
    if (!from || !to || from === to || !isLegible(to, from)) return [];
    const row = from.rows.has(column) ? lineage.columns.spelling(column) : null;
    return [{ source: from.id, source_column: row, target: to.id, target_column: null, kind: 'indirect' }];
  });
}
