import { messageOf } from '@/lib/model/errors';

export interface Outcome {
  /** With a `warning` Headwater works, but with a gap or more slowly. */
  state: 'ok' | 'warning' | 'failed' | 'skipped';
  detail: string;
  /** What to do, where the detail does not say. */
  fix?: string;
  /** Statements for an admin to run. */
  grants?: string[];
}

export interface Finding extends Outcome {
  check: string;
}

export const ok = (detail: string): Outcome => ({ state: 'ok', detail });
export const skipped = (detail: string): Outcome => ({ state: 'skipped', detail });

/** An engine's error goes on to quote the statement and its plan. */
export function causeOf(error: unknown): string {
  return messageOf(error).split('\n')[0];
}

/** Runs one check. An error is its outcome, and stops no other. */
export async function check(
  name: string,
  probe: () => Outcome | Promise<Outcome>,
  onError: Omit<Outcome, 'detail'> = { state: 'failed' },
): Promise<Finding> {
  try {
    return { check: name, ...(await probe()) };
  } catch (error) {
    return { check: name, detail: causeOf(error), ...onError };
  }
}
