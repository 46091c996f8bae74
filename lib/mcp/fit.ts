/** Shortens the lists and texts of an answer until it fits. Numbers, and so totals, are never touched. */
import { Problem } from '@/lib/model/errors';
import { MAX_NAME_LENGTH } from '@/lib/model/names';
import { MAX_REPLY_BYTES } from './bounds';

type Path = (string | number)[];

/** A list or text of which only the start was kept. */
export interface Cut {
  path: Path;
  kept: number;
  length: number;
}

interface Room {
  /** Of each outermost list. All get the same, so that one offset goes on with all of them. */
  rows: number;
  /** Of a list within a row. */
  entries: number;
  characters: number;
}

const [MOST_ROWS, MOST_ENTRIES] = [1000, 25];
const upTo = (most: number): number[] => Array.from({ length: most }, (_, index) => index + 1);

/** The tightest first. Rows give way before their lists, and those before a text that could be a name. */
const ROOMS: Room[] = [
  ...[256, 512, 1024, 2048].map((characters) => ({ rows: 1, entries: 1, characters })),
  ...upTo(MOST_ENTRIES - 1).map((entries) => ({ rows: 1, entries, characters: MAX_NAME_LENGTH })),
  ...upTo(MOST_ROWS).map((rows) => ({ rows, entries: MOST_ENTRIES, characters: MAX_NAME_LENGTH })),
];

function shortened(value: unknown, room: Room, path: Path, cuts: Cut[]): unknown {
  if (typeof value === 'string' && value.length > room.characters) {
    // Half of a surrogate pair is no text.
    const start = value.slice(0, room.characters).replace(/\p{Cs}$/u, '');
    cuts.push({ path, kept: start.length, length: value.length });
    return `${start}…`;
  }
  if (typeof value !== 'object' || value === null) return value;
  const within = (part: unknown, key: Path[number]): unknown => shortened(part, room, [...path, key], cuts);
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, within(part, key)]));

  const isInRow = path.some((key) => typeof key === 'number');
  const kept = path.at(-1) === 'gaps' ? value.length : isInRow ? room.entries : room.rows;
  if (kept < value.length) cuts.push({ path, kept, length: value.length });
  return value.slice(0, kept).map(within);
}

const fits = (reply: object): boolean => Buffer.byteLength(JSON.stringify(reply)) <= MAX_REPLY_BYTES;

/** `replyOf` adds what tells of the cuts, which takes room too. */
export function fit<Answer extends object, Reply extends object>(
  answer: Answer,
  replyOf: (kept: Answer, cuts: Cut[]) => Reply,
): Reply {
  const whole = replyOf(answer, []);
  if (fits(whole)) return whole;
  let best: Reply | undefined;
  for (let low = 0, high = ROOMS.length - 1; low <= high;) {
    const middle = (low + high) >> 1;
    const cuts: Cut[] = [];
    const reply = replyOf(shortened(answer, ROOMS[middle], [], cuts) as Answer, cuts);
    if (fits(reply)) [best, low] = [reply, middle + 1];
    else high = middle - 1;
  }
  if (best) return best;
  throw new Problem(
    'too_large',
    `The gaps and one entry of each list are over a reply's ${MAX_REPLY_BYTES / 1024} KB. Ask about less at once.`,
  );
}
