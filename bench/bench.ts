import type { Lakehouse, Recipe } from './generate/lakehouse';
import type { Measure } from './report';
import type { Timed } from './timing';

/** What every part of the benchmark is given. */
export interface Bench {
  recipe: Recipe;
  lakehouse: Lakehouse;
  /** The data folder with the export in it, and how long that took. The first call imports. */
  store(): Promise<Timed<string>>;
}

export type Part = (bench: Bench) => Promise<Measure[]>;
