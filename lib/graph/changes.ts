import { z } from 'zod';
import type { Session } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { LINK_KINDS } from './links';

/** The versions after `since`, up to and including `version`. */
export type VersionRange = { since: number; version: number };

const id = z.number();
const time = z.number();

const attribute = z.object({
  node_id: id,
  name: z.enum(['kind', 'label', 'spelling', 'url']),
  value: z.string(),
  as_of: time,
});

const SHAPES = {
  nodes: z.object({ id, metastore: z.string(), name: z.string() }),
  'node-attributes': attribute,
  'varying-attributes': attribute,
  aliases: z.object({
    node_id: id,
    same_as: id,
    part: z.enum(['whole', 'staging', 'under']),
    via: id.nullable(),
    stitched_to: id.nullable(),
    by_rule: z.string().nullable(),
    renames: z.string().nullable(),
  }),
  'column-renames': z.object({
    node_id: id,
    column_name: z.string(),
    same_as: id,
    same_as_column: z.string(),
    seen_at: time,
  }),
  links: z.object({
    id,
    source_id: id,
    target_id: id,
    kind: z.enum(LINK_KINDS),
    has_columns: z.boolean(),
    through_view: z.boolean(),
  }),
  spans: z.object({
    scope_id: id,
    link_id: id,
    process_id: id,
    valid_from: time,
    valid_to: time,
    withdrawn: z.boolean(),
  }),
  lifecycle: z.object({
    node_id: id,
    event: z.enum(['listed', 'dropped', 'revived']),
    happened_at: time,
    since: time.nullable(),
    used_as: id.nullable(),
  }),
  'datasets-with-new-columns': z.object({ dataset_id: id, last_id: id }),
};

/** What batches added at the level of datasets, by the query that reads it. */
export type Changes = { [Query in keyof typeof SHAPES]: z.infer<(typeof SHAPES)[Query]>[] };

export async function readChanges(session: Session, range: VersionRange): Promise<Changes> {
  const read = Object.entries(SHAPES).map(async ([query, shape]) => [
    query,
    await queryAll(session, statement(`queries/graph/${query}`), range, shape),
  ]);
  return Object.fromEntries(await Promise.all(read)) as Changes;
}
