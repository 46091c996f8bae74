import { datastage } from './datastage/source';
import { dbt } from './dbt/source';
import type { Source } from './source';

/** In the order that they are read, so that a report can use the schemas of the warehouse under it. */
export const SOURCES: Source[] = [
  // catalogs
  datastage,
  dbt,
  // bi
];
