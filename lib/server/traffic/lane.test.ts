import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { runs } from '@/test/properties/settings';
import { Lane, type Place } from './lane';

const LIMITS = { what: 'things', each: 2, all: 3, waiting: 4, patience: 1000 };
const STAYS = new AbortController().signal;
const settle = () => new Promise(setImmediate);

afterEach(() => void vi.useRealTimers());

test('whoever waits too long is told whose crowd it was', async () => {
  vi.useFakeTimers();
  const lane = new Lane(LIMITS);
  await Promise.all([lane.enter('a', 2, STAYS), lane.enter('b', 1, STAYS)]);
  const waits = Promise.allSettled(['a', 'c'].map((caller) => lane.enter(caller, 1, STAYS)));
  await vi.advanceTimersByTimeAsync(LIMITS.patience);
  expect(await waits).toMatchObject([{ reason: { code: 'too_many' } }, { reason: { code: 'unavailable' } }]);
});

test.each([false, true])('callers take turns, however many each has waiting (paced: %s)', async (paced) => {
  const lane = new Lane({ ...LIMITS, each: 1, all: 1, patience: 60_000, paced });
  const order: string[] = [];
  await Promise.all(
    [...'aaaabb'].map(async (caller) => {
      const place = await lane.enter(caller, 1, STAYS);
      order.push(caller);
      await settle();
      place.keep(0);
    }),
  );
  expect(order.join('')).toBe('aababa');
});

test('no order of arrivals, departures and ends passes a limit, or loses a place', async () => {
  const step = fc.record({
    does: fc.constantFrom('arrive', 'arrive', 'end', 'shrink', 'leave'),
    caller: fc.constantFrom('a', 'b', 'c'),
    weight: fc.integer({ min: 1, max: 2 }),
  });
  const holds = fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 40 }), async (steps) => {
    const lane = new Lane({ ...LIMITS, patience: 60_000 });
    const atWork: { caller: string; weight: number; place: Place }[] = [];
    const callers: AbortController[] = [];
    const weightOf = (some: typeof atWork) => some.reduce((sum, { weight }) => sum + weight, 0);
    for (const { does, caller, weight } of steps) {
      if (does === 'arrive') {
        callers.push(new AbortController());
        const entered = lane.enter(caller, weight, callers.at(-1)!.signal);
        entered.then((place) => atWork.push({ caller, weight, place })).catch(() => undefined);
      }
      if (does === 'end') atWork.shift()?.place.keep(0);
      if (does === 'shrink') atWork[0]?.place.keep((atWork[0].weight = 1));
      if (does === 'leave') callers.pop()?.abort();
      await settle();
      expect(weightOf(atWork)).toBeLessThanOrEqual(LIMITS.all);
      expect(weightOf(atWork.filter((each) => each.caller === caller))).toBeLessThanOrEqual(LIMITS.each);
    }
    for (const caller of callers.reverse()) caller.abort();
    await settle();
    for (const { place } of atWork) place.keep(0);
    await Promise.all([lane.enter('a', 2, STAYS), lane.enter('b', 1, STAYS)]);
  });
  await fc.assert(holds, runs(30));
});
