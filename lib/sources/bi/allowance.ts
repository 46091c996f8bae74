import { Problem } from '@/lib/model/errors';
import { pause } from '@/lib/model/turns';

const MAX_WORK = 5_000_000;

/** Formulas that build on each other can ask for work without end. This counts that of one model or workbook. */
export class Allowance {
  private left = MAX_WORK;
  private taken = 0;

  spend(work = 1): void {
    if ((this.left -= work) < 0)
      throw new Problem('too_large', `its formulas and queries take over ${MAX_WORK} steps to follow.`);
  }

  /** Spends one step, and now and then lets others use the event loop. */
  async take(): Promise<void> {
    this.spend();
    if (++this.taken % 4096 === 0) await pause();
  }
}

const MAX_NESTING = 200;

/** A formula that cannot be read. It costs the lineage of that formula alone. */
export class Unreadable extends Error {}

export function requireShallow(depth: number): void {
  if (depth > MAX_NESTING) throw new Unreadable(`it nests over ${MAX_NESTING} deep`);
}
