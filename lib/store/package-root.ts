import { createRequire } from 'node:module';
import path from 'node:path';

/** The folder that holds `sql/` and the built app, in a checkout and in an installed package alike. */
export const packageRoot: string = path.dirname(
  createRequire(import.meta.url).resolve('headwater/package.json'),
);
