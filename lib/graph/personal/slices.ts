/** The writes of one scope, in slices of time. `sql/fragments/sliced.sql` cuts them, and this joins them alike. */
import { z } from 'zod';
import { pause } from '@/lib/model/turns';
import { addTo, groupBy } from '@/lib/model/multimap';
import { WRITE_SLICES } from '@/lib/model/retention';
import type { Parameters, Session } from '@/lib/store/engine';
import { statement } from '@/lib/store/statements';

const sliceRow = z.object({
  scope_id: z.number(),
  process_id: z.number(),
  links: z.string(),
  writes: z.number(),
  /** The first and the last time of one slice after another. */
  times: z.string().transform((list): Float64Array => new Float64Array(JSON.parse(`[${list}]`))),
});

/** The writes with one list of links. */
export type Slices = z.output<typeof sliceRow>;

export async function readSlices(
  session: Session,
  query: 'writes' | 'new-writes' | 'early-writes' | 'unread-writes',
  parameters: Parameters,
): Promise<Map<number, Slices[]>> {
  const byScope = new Map<number, Slices[]>();
  const sliced = statement(`queries/personal/${query}`);
  for await (const rows of session.rows(sliced, { ...parameters, slices: WRITE_SLICES })) {
    for (const row of rows) {
      const slices = sliceRow.parse(row);
      addTo(byScope, slices.scope_id, slices);
      await pause();
    }
  }
  return byScope;
}

const countOf = (all: Slices[]): number => all.reduce((sum, { writes }) => sum + writes, 0);

function widthOf(all: Slices[]): number {
  if (countOf(all) <= WRITE_SLICES) return 1;
  let [earliest, latest] = [Infinity, -Infinity];
  for (const { times } of all)
    for (const time of times) [earliest, latest] = [Math.min(earliest, time), Math.max(latest, time)];
  return Math.max(1, 2 ** Math.floor(Math.log2(latest - earliest + 0.5)) / WRITE_SLICES);
}

/** The slices that one read of all these writes would give. */
export function joinedSlices(all: Slices[]): Slices[] {
  const width = widthOf(all);
  return [...groupBy(all, ({ links }) => links).values()].map((alike) => {
    const bySlice = new Map<number, number[]>();
    for (const { times } of alike) {
      for (let place = 0; place < times.length; place += 2) {
        const slice = Math.floor(times[place + 1] / width);
        const [first, last] = bySlice.get(slice) ?? [Infinity, -Infinity];
        bySlice.set(slice, [Math.min(first, times[place]), Math.max(last, times[place + 1])]);
      }
    }
    return { ...alike[0], writes: countOf(alike), times: Float64Array.from([...bySlice.values()].flat()) };
  });
}
