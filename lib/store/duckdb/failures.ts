import { messageOf, Problem } from '@/lib/model/errors';

const NO_ROOM = /Could not \w+ .*(?:No space left on device|File too large|Disk quota exceeded)/;

/** As DuckDB or Node says it. */
export const isNoRoom = (failure: unknown): boolean =>
  NO_ROOM.test(messageOf(failure)) ||
  ['ENOSPC', 'EFBIG', 'EDQUOT'].includes((failure as NodeJS.ErrnoException | undefined)?.code ?? '');

/** The cause names files, so it is for the log and not for the caller. */
function unavailable(message: string, cause: unknown): Problem {
  return Object.assign(new Problem('unavailable', message), { cause });
}

/** As a `Problem` where the fault is the disk's. */
export function explained(failure: unknown): unknown {
  if (failure instanceof Problem || !NO_ROOM.test(messageOf(failure))) return failure;
  return unavailable('The disk of the data folder is full. Free some space, and try again.', failure);
}

export function invalidated(failure: unknown): Problem {
  const why = NO_ROOM.test(messageOf(failure)) ? 'The disk of the data folder is full' : 'DuckDB has failed';
  return unavailable(`${why}, and the store has to be opened again. What was stored is kept.`, failure);
}
