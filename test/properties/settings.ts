import { thorough } from '@/test/support/thorough';

/** `HEADWATER_PROPERTY_RUNS=200 npx vitest run test/properties` tries more cases than the usual few. */
const asked = Number(process.env.HEADWATER_PROPERTY_RUNS ?? 0);

/** `HEADWATER_PROPERTY_SEED=7` tries other cases. */
const seed = Number(process.env.HEADWATER_PROPERTY_SEED ?? 2026);

/** Each step of shrinking loads a store, so a failure is shown as it was found. */
export const runs = (usual: number, inThorough = usual) => ({
  seed,
  numRuns: asked || (thorough ? inThorough : usual),
  endOnFailure: true,
  unbiased: true,
});

/** Zero is no limit. */
export const timeout = asked ? 0 : undefined;
