export interface Timed<Value> {
  value: Value;
  ms: number;
}

export async function timed<Value>(work: () => Promise<Value>): Promise<Timed<Value>> {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

/** One at a time, so that no measurement competes with another. */
export async function inTurn<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}

/** By nearest rank, so it is always one of the values. */
export function percentile(values: readonly number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

export const medianMs = (runs: readonly { ms: number }[]): number =>
  percentile(
    runs.map(({ ms }) => ms),
    50,
  );

export const totalMs = (runs: readonly { ms: number }[]): number => runs.reduce((sum, { ms }) => sum + ms, 0);
