/** What lineage needs of a manifest. It is plain data, which `headwater check` sends to a server. */
import { z } from 'zod';
import { MAX_NAME_LENGTH } from '@/lib/model/names';

/** Models, seeds, snapshots, sources, tests and exposures. */
export const MAX_NODES = 250_000;

const name = z.string().min(1).max(MAX_NAME_LENGTH);

const tag = z.object({ column: name.nullable(), name, value: z.string().max(MAX_NAME_LENGTH).nullable() });
export type NodeTag = z.infer<typeof tag>;

const node = z.object({
  id: name,
  /** A model of another project is a `source`. */
  type: z.enum(['sql', 'python', 'seed', 'source']),
  materialized: z.string(),
  file: z.string().max(MAX_NAME_LENGTH),
  /** Its database, if the adapter has any, its schema and its name. */
  relation: z.array(name).min(2).max(3),
  /** Compiled. */
  sql: z.string().optional(),
  /** The columns that a snapshot adds to its query's, as SQL. */
  addedColumns: z.string().optional(),
  /** Of its file. */
  checksum: z.string(),
  parents: z.array(name),
  tags: z.array(tag),
});
export type Node = z.infer<typeof node>;

export const project = z.object({
  name,
  adapter: z.string().regex(/^[a-z][a-z0-9_]{0,63}$/),
  nodes: z.array(node).max(MAX_NODES),
});
export type Project = z.infer<typeof project>;

export const isEphemeral = ({ materialized }: Node): boolean => materialized === 'ephemeral';

/** Whether the project makes a table or view of it. */
export const isBuilt = (each: Node): boolean => each.type !== 'source' && !isEphemeral(each);
