/** Long computations share the event loop with every reader, so they take it in turns. */
import { setImmediate as afterOthers } from 'node:timers/promises';

/** An answer that reads the store waits for a turn of each other task dozens of times. */
const TURN_MS = 2;
let turnBegan = 0;

/** Lets others run, if this turn has lasted long enough. It costs little otherwise. */
export async function pause(): Promise<void> {
  if (performance.now() - turnBegan < TURN_MS) return;
  await afterOthers();
  turnBegan = performance.now();
}

export async function mapInTurns<Item, Result>(
  items: Item[],
  each: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(each(item));
    await pause();
  }
  return results;
}
