/** Tells what a reply lacks of its answer, and how to get that. */
import type { Asked } from '@/lib/answers/shapes/english';
import { MAX_LIMIT } from './bounds';
import type { Cut } from './fit';
import { LISTINGS, type Listing } from './listings';

export interface LeftOut {
  /** The list or text, such as `columns` or `runs.0.writes`. */
  path: string;
  /** How many of its entries or characters this reply has. */
  listed: number;
  /** Null where they were not counted. */
  total: number | null;
  /** How to get the others. */
  rest: string;
}

export interface Paging {
  limit?: number;
  offset?: number;
}

/** Undefined where the path leads nowhere. */
export function partAt(answer: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce(
      (value, key) =>
        typeof value === 'object' && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
      answer,
    );
}

/** `from` is where in the list or text this reply began. */
export function leftByCut({ path, kept, length }: Cut, from = 0): LeftOut {
  const rest = `Call read-more with this path and from ${from + kept}.`;
  return { path: path.join('.'), listed: kept, total: from + length, rest };
}

const MORE_CHOICES: Listing = { total: null, otherwise: 'A fuller name narrows them.' };

/** By path, with the words for the call that goes on with each. `ask` holds the answer to another question. */
function listingsOf(name: string, answer: object): { listings: [string, Listing][]; call: string } {
  if (name !== 'ask') {
    const listingsIn = LISTINGS[name as keyof typeof LISTINGS];
    return { listings: Object.entries(listingsIn?.(answer as never) ?? {}), call: `Call ${name} with` };
  }
  const { reading, answer: inner, more_choices } = answer as Asked;
  if (!reading || !inner) return { listings: more_choices ? [['choices', MORE_CHOICES]] : [], call: '' };
  return {
    listings: listingsOf(reading.question, inner).listings.map(([path, each]) => [`answer.${path}`, each]),
    call: `Call ${reading.question} with reading.input and`,
  };
}

export function leftOutOf(name: string, answer: object, paging: Paging, cuts: Cut[]): LeftOut[] {
  const { limit = 0, offset = 0 } = paging;
  const notes = new Map(cuts.map((cut) => [cut.path.join('.'), leftByCut(cut)]));
  const { listings, call } = listingsOf(name, answer);
  for (const [path, { total, by, otherwise }] of listings) {
    const [outer, row] = path.split('.');
    // Its row is left out, which has a note of its own.
    if (Number(row) >= (notes.get(outer)?.listed ?? Infinity)) continue;
    const list = partAt(answer, path);
    const given = Array.isArray(list) ? list.length : limit;
    const cut = notes.get(path);
    const listed = cut?.listed ?? given;
    if (by === 'offset') {
      const next = offset + listed;
      const rest = listed === 0 ? `${call} a limit over 0.` : `${call} offset ${next}.`;
      if (next < (total ?? Infinity)) notes.set(path, { path, listed, total, rest });
    } else if (given < (total ?? Infinity)) {
      const higher = by === 'limit' && limit < MAX_LIMIT && `${call} a higher limit, at most ${MAX_LIMIT}.`;
      const ways = [cut && `${cut.rest} That ends at ${given}.`, higher, otherwise];
      notes.set(path, { path, listed, total, rest: ways.filter(Boolean).join(' ') });
    }
  }
  return [...notes.values()];
}
