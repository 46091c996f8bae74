import type { Drawing, Wire } from './drawing';

/** The wires that lead to or from a spot, however far. A card's header stands for all its rows. */
export function wiresThrough({ wires, cards, groups, spots }: Drawing, name: string): Set<Wire> {
  const card = cards.find((candidate) => candidate.name === name);
  const rows = card
    ? spots.filter(({ x, y }) => x === card.x && y >= card.y && y < card.y + card.height)
    : [];
  // What enters a group need not be what leaves it.
  const folded = new Set(groups.map((group) => group.id));

  const follow = (near: 'from' | 'to', far: 'from' | 'to'): Wire[] => {
    const reached = new Set([name, ...rows.map((row) => row.name)]);
    const found: Wire[] = [];
    for (const spot of reached) {
      for (const wire of wires.filter((candidate) => candidate[near] === spot)) {
        found.push(wire);
        if (!folded.has(wire[far])) reached.add(wire[far]);
      }
    }
    return found;
  };
  return new Set([...follow('from', 'to'), ...follow('to', 'from')]);
}
