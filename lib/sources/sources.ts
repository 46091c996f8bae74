import { ATLAS } from './atlas/source';
import { datastage } from './datastage/source';
import { dbt } from './dbt/source';
import { EXTERNAL_LINEAGE } from './external-lineage/source';
import { SNOWFLAKE } from './snowflake/source';
import { powerbi } from './powerbi/source';
import type { Source } from './source';
import { tableau } from './tableau/source';

/** In the order that they are read, so that a report can use the schemas of the warehouse under it. */
export const SOURCES: Source[] = [ATLAS, SNOWFLAKE, EXTERNAL_LINEAGE, datastage, dbt, powerbi, tableau];
