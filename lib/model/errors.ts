export type ProblemCode =
  | 'bad_input'
  | 'unknown_name'
  | 'ambiguous_name'
  | 'conflict'
  | 'signed_out'
  | 'forbidden'
  | 'too_large'
  | 'too_many'
  | 'too_slow'
  | 'missing_grant'
  | 'store_busy'
  | 'store_too_new'
  | 'warehouse_starting'
  | 'unavailable';

/** A failure whose message is written for the user. Any other error is a fault of ours or of the engine. */
export class Problem extends Error {
  override readonly name = 'Problem';

  constructor(
    readonly code: ProblemCode,
    message: string,
    /** Names that the user may have meant. */
    readonly suggestions: string[] = [],
  ) {
    super(message);
  }
}

/** Why work was refused or cut off by a server that is stopping. */
export function stopping(): Problem {
  return new Problem('unavailable', 'Headwater is stopping. Try again soon.');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
