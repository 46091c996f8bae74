import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import type { Group } from './shapes/picture';

/** A dataset or consumer that a picture must account for. */
export interface Member {
  node: number;
  /** Negative upstream. */
  depth: number;
  /** What it folds with: its schema, or for a consumer its kind. */
  family: string;
  isConsumer: boolean;
  /** How many of its columns were reached. */
  columns: number;
}

export interface Folding {
  cards: Member[];
  groups: (Group & { nodes: number[] })[];
}

/** What one level shows before anything is opened, and what one side of the picture does. */
const BOXES_PER_LEVEL = 10;
const BOXES_PER_SIDE = 32;
/** What each opening of a group adds. */
const PAGE = 25;

/** Folds one side of a walk into a bounded number of boxes. Members come nearest first, and then by name. */
export function foldSide(members: Member[], open: string[], pinned: number | undefined): Folding {
  const cards = members.filter((member) => member.node === pinned);
  const groups: Folding['groups'] = [];
  const opened = (id: string): number => PAGE * open.filter((each) => each === id).length;

  function addGroup(id: string, label: string, inside: Member[]): void {
    if (inside.length === 1) cards.push(inside[0]);
    if (inside.length <= 1) return;
    groups.push({
      id,
      label,
      depth: inside[0].depth,
      members: inside.length,
      columns: inside.reduce((sum, member) => sum + member.columns, 0),
      holds: inside.every((member) => member.isConsumer) ? 'consumers' : 'datasets',
      nodes: inside.map((member) => member.node),
    });
  }

  /** Returns how many boxes the level takes while nothing in it is open. */
  function foldLevel(depth: number, level: Member[]): number {
    if (level.length <= BOXES_PER_LEVEL) {
      cards.push(...level);
      return level.length;
    }
    const families = [...groupBy(level, (member) => member.family)].sort(
      ([a, first], [b, second]) => second.length - first.length || compareNames(a, b),
    );
    const restId = `${depth}:*`;
    const room = BOXES_PER_LEVEL - 1 + opened(restId);
    const shown = families.length > room + 1 ? families.slice(0, room) : families;
    for (const [family, inside] of shown) {
      const id = `${depth}:${family}`;
      cards.push(...inside.slice(0, opened(id)));
      addGroup(id, family, inside.slice(opened(id)));
    }
    const rest = families.slice(shown.length);
    addGroup(
      restId,
      counted(rest.length, 'other schema'),
      rest.flatMap(([, inside]) => inside),
    );
    return Math.min(families.length, BOXES_PER_LEVEL);
  }

  const levels = [
    ...groupBy(
      members.filter((member) => member.node !== pinned),
      (member) => member.depth,
    ),
  ];
  const deeperId = `${members[0]?.depth < 0 ? 'up' : 'down'}:deeper`;
  let room = BOXES_PER_SIDE + opened(deeperId);
  for (const [index, [depth, level]] of levels.entries()) {
    if (room < Math.min(level.length, BOXES_PER_LEVEL)) {
      const deeper = levels.slice(index).flatMap(([, inside]) => inside);
      addGroup(deeperId, `${Math.abs(depth)} or more hops away`, deeper);
      break;
    }
    room -= foldLevel(depth, level);
  }
  return { cards, groups };
}
