/** Two stores that get the same facts, of which one is pruned. */
import { expect, onTestFinished, vi } from 'vitest';
import type { QuestionName } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';
import type { Stitch } from '@/lib/model/stitch';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { prune, type PruneOptions, type Pruned } from '@/lib/sync/retention/prune';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { march } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { deliver, type Piece } from './delivery';

export type Asked = [QuestionName, object];

export function mergePiece(name: string, sameAs: string, day: number, stands = true): Piece {
  const stitch: Stitch = {
    kind: 'merge',
    name,
    sameAs,
    metastore: '',
    renames: [],
    stands,
    reason: '',
    actor: 'steward',
    at: march(day),
  };
  return { facts: { stitches: [stitch] } };
}

async function answer(headwater: Headwater, [name, input]: Asked): Promise<string> {
  const found = await headwater.ask(name, input).catch((error: unknown) => {
    if (error instanceof Problem) return error.message;
    throw error;
  });
  return JSON.stringify(found);
}

export class TwinStores {
  /** Times before this may differ. */
  vagueBefore = '';

  private constructor(
    readonly whole: Headwater,
    readonly pruned: Headwater,
  ) {}

  static async open(): Promise<TwinStores> {
    const engines = [await openDuckDb(':memory:'), await openDuckDb(':memory:')];
    const [whole, pruned] = await Promise.all(engines.map((engine) => openHeadwater(engine, true)));
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(async () => {
      vi.useRealTimers();
      for (const each of [whole, pruned, ...engines]) await each.close();
    });
    return new TwinStores(whole, pruned);
  }

  async arrive(day: number, pieces: Piece[]): Promise<void> {
    vi.setSystemTime(march(day + 1));
    for (const headwater of [this.whole, this.pruned]) await deliver(headwater, pieces);
  }

  async prune(options: PruneOptions): Promise<Pruned> {
    const done = await prune(this.pruned.store, options);
    await this.pruned.refresh();
    return done;
  }

  async compareEdges(phase: string, time: number, reader = this.pruned): Promise<void> {
    for (const withGone of [true, false])
      expect
        .soft(await allEdges(reader, time, withGone), `${phase}: edges`)
        .toEqual(await allEdges(this.whole, time, withGone));
  }

  /** With `mayLackIds`, an answer need not name an old write's run, if it says so. Its times are exact even then. */
  async compare(phase: string, questions: Asked[], reader = this.pruned, mayLackIds = true): Promise<void> {
    const isVague = (value: unknown): boolean =>
      typeof value === 'string' && /^\d{4}-.*Z$/.test(value) && value < this.vagueBefore;
    for (const asked of questions) {
      const texts = await Promise.all([this.whole, reader].map((each) => answer(each, asked)));
      const lacksIds =
        mayLackIds && ['provenance', 'evidence'].includes(asked[0]) && texts[1].includes('"pruned"');
      const skipped = ['data', 'version', ...(lacksIds ? ['gaps', 'run', 'statement', 'by'] : [])];
      const [expected, found] = texts.map((text): unknown =>
        JSON.parse(text, (key, value) => (skipped.includes(key) || isVague(value) ? undefined : value)),
      );
      expect.soft(found, `${phase}: ${JSON.stringify(asked)}`).toEqual(expected);
    }
  }
}
