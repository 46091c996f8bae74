/** Reads SQL in worker threads, since a long text would hold up every other request. */
import path from 'node:path';
import type { Piscina } from 'piscina';
import { chunksOf } from '@/lib/model/chunks';
import { Problem } from '@/lib/model/errors';
import { packageRoot } from '@/lib/store/package-root';
import type { Task, Tasks } from './worker';

/** Two, so that a check does not wait behind a sync. */
const THREADS = 2;
/** A thread gives its memory back only by ending, and the batch that follows needs it. */
const IDLE_MS = 3000;
/** Each thread's. The longest text of plain statements takes about half. */
const HEAP_MB = 1536;
/** Their results are unpacked on the main thread, all at once. */
const CALLS_PER_TRIP = 100;

let pool: Promise<Piscina<Task, unknown[]>> | undefined;

async function startPool(): Promise<Piscina<Task, unknown[]>> {
  const { Piscina } = await import('piscina');
  return new Piscina({
    filename: path.join(packageRoot, 'dist', 'sql-worker.js'),
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: IDLE_MS,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
}

async function trip(task: Task): Promise<unknown[]> {
  if (task.calls.length === 0) return [];
  return (await (pool ??= startPool())).run(task).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new Problem(
      'too_large',
      `Reading this SQL takes over ${HEAP_MB} MB of memory. Give less at a time.`,
    );
  });
}

/** Makes several calls of one function, in one trip. */
export function eachInWorker<Name extends keyof Tasks>(
  name: Name,
  calls: Parameters<Tasks[Name]>[],
): Promise<ReturnType<Tasks[Name]>[]> {
  return trip({ name, calls }) as Promise<ReturnType<Tasks[Name]>[]>;
}

export async function inWorker<Name extends keyof Tasks>(
  name: Name,
  ...values: Parameters<Tasks[Name]>
): Promise<ReturnType<Tasks[Name]>> {
  return (await eachInWorker(name, [values]))[0];
}

async function sparingTrip(name: keyof Tasks, calls: unknown[][]): Promise<unknown[]> {
  try {
    return await trip({ name, calls, goesOn: true });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (calls.length === 1) return [undefined];
    const results: unknown[] = [];
    for (const call of calls) results.push(...(await sparingTrip(name, [call])));
    return results;
  }
}

/** For texts that nobody can mend: a call that throws or runs out of memory gives undefined, and the others go on. */
export async function triedInWorker<Name extends keyof Tasks>(
  name: Name,
  calls: Parameters<Tasks[Name]>[],
): Promise<(ReturnType<Tasks[Name]> | undefined)[]> {
  const results: unknown[] = [];
  for (const some of chunksOf(calls, CALLS_PER_TRIP)) results.push(...(await sparingTrip(name, some)));
  return results as (ReturnType<Tasks[Name]> | undefined)[];
}
