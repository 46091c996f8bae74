import type { z } from 'zod';
import { chunksOf } from '@/lib/model/chunks';
import type { Parameters, Session, Statement } from './engine';

/** A warehouse takes about a million characters of parameters in one statement. */
const IDS_PER_STATEMENT = 40_000;

export type Reader = Pick<Session, 'rows' | 'integers'>;

/** Reads through the session, with statements that `signal` cancels. */
export function readerOf(session: Session, signal: AbortSignal | undefined): Reader {
  return {
    rows: (statement, parameters) => session.rows({ ...statement, signal }, parameters),
    integers: (statement, parameters) => session.integers({ ...statement, signal }, parameters),
  };
}

export async function queryAll<Shape extends z.ZodType>(
  session: Reader,
  statement: Statement,
  parameters: Parameters,
  shape: Shape,
): Promise<z.infer<Shape>[]> {
  const all: z.infer<Shape>[] = [];
  for await (const chunk of session.rows(statement, parameters)) {
    for (const row of chunk) all.push(shape.parse(row));
  }
  return all;
}

/** The ids as comma-separated lists, each short enough for one parameter. `@ids(:name)` unpacks one. */
export function* idLists(ids: readonly number[]): Generator<string> {
  for (const some of chunksOf(ids, IDS_PER_STATEMENT)) {
    yield some.join(',');
  }
}
