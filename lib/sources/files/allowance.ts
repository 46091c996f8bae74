import { getHeapStatistics } from 'node:v8';
import { Problem } from '@/lib/model/errors';

/** Records, their facts and their rows are all in the heap at once, beside the graph. */
const SHARE_OF_HEAP = 1 / 10;
const LIMIT = getHeapStatistics().heap_size_limit * SHARE_OF_HEAP;

/** Counts the characters of what an import cannot spool, and throws before they fill the heap. */
export type Hold = (characters: number) => void;

export function importAllowance(what: string, advice: string): Hold {
  let held = 0;
  return (characters) => {
    if ((held += characters) <= LIMIT) return;
    throw new Problem(
      'too_large',
      `one import holds at most ${Math.floor(LIMIT / 2 ** 20)} MB of ${what}, a tenth of Node's heap. ${advice}`,
    );
  };
}
