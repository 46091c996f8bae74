import type { Card, Picture } from '@/lib/answers/shapes/picture';

/** Sizes are fixed, so that a picture is laid out before anything is drawn or measured. */
export const BOX_WIDTH = 224;
export const HEADER_HEIGHT = 46;
export const ROW_HEIGHT = 24;

/** All that a layout depends on. Labels and badges are not in it, so they cannot cause a new one. */
export interface Plan {
  root: string;
  boxes: { id: string; height: number }[];
  links: { source: string; target: string }[];
}

/** Whether the card ends in a row that counts the columns it does not show. */
export function hasRestRow(card: Card): boolean {
  return card.columns.length > 0 && card.other_columns > 0;
}

function cardHeight(card: Card): number {
  const rows = card.columns.length + (hasRestRow(card) ? 1 : 0);
  return HEADER_HEIGHT + rows * ROW_HEIGHT;
}

export function planOf({ root, cards, groups, lines }: Picture): Plan {
  const links = new Map(
    lines
      .filter(({ source, target }) => source !== target)
      .map(({ source, target }) => [JSON.stringify([source, target]), { source, target }]),
  );
  return {
    root: root.dataset,
    boxes: [
      ...cards.map((card) => ({ id: card.name, height: cardHeight(card) })),
      ...groups.map((group) => ({ id: group.id, height: HEADER_HEIGHT })),
    ],
    links: [...links.values()],
  };
}
