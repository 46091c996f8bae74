import type { Card, Picture } from '@/lib/answers/shapes/picture';
import { compareNames } from '@/lib/model/names';

/** Sizes are fixed, so that a picture is laid out before anything is drawn or measured. */
export const BOX_WIDTH = 240;
export const HEADER_HEIGHT = 46;
export const ROW_HEIGHT = 24;

const WIDE_LEVEL = 15;

interface Link {
  source: string;
  target: string;
  /** The target lies at least this many columns to the right. */
  columns: number;
}

/** All that a layout depends on. Labels and badges are not in it, so they cannot cause a new one. */
export interface Plan {
  root: string;
  boxes: { id: string; height: number }[];
  links: Link[];
  /** Close the gaps that dagre leaves to straighten lines: with this many, the boxes matter more. */
  packed: boolean;
}

/** Whether the card ends in a row that counts the columns it does not show. */
export function hasRestRow(card: Card): boolean {
  return card.columns.length > 0 && card.other_columns > 0;
}

function cardHeight(card: Card): number {
  const rows = card.columns.length + (hasRestRow(card) ? 1 : 0);
  return HEADER_HEIGHT + rows * ROW_HEIGHT;
}

/** Whether some hop reaches so many datasets that their order of flow would scatter them over the canvas. */
function isWide({ cards, groups }: Picture): boolean {
  const levels = new Map<number, number>();
  for (const { depth, members } of [...cards.map((card) => ({ ...card, members: 1 })), ...groups]) {
    levels.set(depth, (levels.get(depth) ?? 0) + members);
  }
  return Math.max(...levels.values()) > WIDE_LEVEL;
}

/** Links that hold each box in the column of its hop. Those within a hop, or against the flow, have no say. */
function linksByHop({ root, cards, groups }: Picture, links: Link[]): Link[] {
  const depths = new Map([
    ...cards.map(({ name, depth }) => [name, depth] as const),
    ...groups.map(({ id, depth }) => [id, depth] as const),
  ]);
  const depthOf = (id: string): number => depths.get(id) ?? 0;
  const spanning = ({ source, target }: Omit<Link, 'columns'>): Link => ({
    source,
    target,
    columns: depthOf(target) - depthOf(source),
  });
  const onward = links.map(spanning).filter(({ columns }) => columns > 0);
  const tethers = [...depths].flatMap(([id, depth]) => {
    if (depth === 0 || onward.some((link) => (depth > 0 ? link.target : link.source) === id)) return [];
    return spanning(depth > 0 ? { source: root.dataset, target: id } : { source: id, target: root.dataset });
  });
  return [...onward, ...tethers];
}

export function planOf(picture: Picture): Plan {
  const { root, cards, groups, lines } = picture;
  const pairs = new Map(
    lines
      .filter(({ source, target }) => source !== target)
      .map(({ source, target }) => [JSON.stringify([source, target]), { source, target, columns: 1 }]),
  );
  // In a fixed order, so that the same lineage is drawn alike whichever way it was stored.
  const links = [...pairs].sort(([a], [b]) => compareNames(a, b)).map(([, link]) => link);
  const wide = isWide(picture);
  return {
    root: root.dataset,
    boxes: [
      ...cards.map((card) => ({ id: card.name, height: cardHeight(card) })),
      ...groups.map((group) => ({ id: group.id, height: HEADER_HEIGHT })),
    ],
    links: wide ? linksByHop(picture, links) : links,
    packed: wide,
  };
}
