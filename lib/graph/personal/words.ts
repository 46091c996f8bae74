import { pause } from '@/lib/model/turns';
import { asRaw, CLASSES_PER_WORD } from './bits';
import type { LinkWrites } from './link-writes';
import type { Seed } from './marks';
import type { Edges, Network } from './network';
import { Residue } from './residue';
import type { WordSeed } from './residue-scope';
import { Spreading } from './spreading';

/** Where some classes are. Each array has their bits by holder. */
export interface Word {
  classes: string[];
  /** Marked at the holder itself. */
  own: Map<number, number>;
  /** By a path that holds. */
  live: Int32Array;
  /** Left from a path that held, and the history that explains it. */
  left: Int32Array;
  residue: Residue | undefined;
  /** `live`, and what may have come across table-level hops. */
  possible: Int32Array;
  /** By link, what crosses it now. */
  carried: Int32Array;
}

async function spreadWord(
  network: Network,
  edges: Edges,
  writes: LinkWrites,
  classes: string[],
  all: Seed[],
): Promise<Word> {
  const { holders } = network.basis;
  const [seeds, tables]: WordSeed[][] = [[], []];
  const own = new Map<number, number>();
  for (const { holder, className, until } of all) {
    if (!classes.includes(className)) continue;
    const bit = 1 << classes.indexOf(className);
    // A tag is not decided away, but it can be decided to be on a protected column.
    const bits = asRaw(bit) & (network.admits(holder) || -1);
    (holders.isWhole(holder) ? tables : seeds).push({ holder, bits, until });
    if (until === Infinity && !holders.isWhole(holder)) own.set(holder, bit | (own.get(holder) ?? 0));
  }

  const carried = new Int32Array(network.now.length);
  const course = { adjacency: edges.down, links: network.now, carried };
  const certain = new Spreading(network, course, new Int32Array(holders.size));
  for (const { holder, bits, until } of seeds) if (until === Infinity) certain.put(holder, bits);
  const live = await certain.run();

  const residue = await Residue.of({ network, edges, seeds, live }, writes);
  const left = residue?.left(live) ?? new Int32Array(holders.size);
  await pause();

  const inNode = new Int32Array(holders.nodeCount);
  const { nodeOf } = holders;
  for (let holder = 0; holder < live.length; holder++) {
    inNode[nodeOf[holder]] |= live[holder] | left[holder];
    if (left[holder] === 0 || holder >= holders.columnCount) continue;
    edges.down.forEach(holder, network.now, (far, link) => {
      carried[link] |= left[holder] & left[network.endOf(link, far)];
    });
  }
  const uncertain = new Spreading(network, { ...course, inNode }, live.slice());
  for (const { holder, bits } of tables) uncertain.put(holder, bits);
  inNode.forEach((bits, node) => bits !== 0 && uncertain.crossHops(node, bits));
  return { classes, own, live, left, residue, possible: await uncertain.run(), carried };
}

export async function spreadWords(
  network: Network,
  edges: Edges,
  writes: LinkWrites,
  classes: string[],
  seeds: Seed[],
): Promise<Word[]> {
  const words: Word[] = [];
  for (let first = 0; first < classes.length; first += CLASSES_PER_WORD)
    words.push(
      await spreadWord(network, edges, writes, classes.slice(first, first + CLASSES_PER_WORD), seeds),
    );
  return words;
}
