/** Unity Catalog's APIs for external lineage and federation. Only these fields are kept, so no secret is. */
import { z } from 'zod';
import { MAX_NAME_LENGTH } from '@/lib/model/names';

const name = z.string().trim().min(1).max(MAX_NAME_LENGTH);
const text = z.string().nullish();
const named = z.object({ name }).nullish();

const kindOfObject = z.object({ name, system_type: text, entity_type: text });
export const externalObject = kindOfObject.extend({
  columns: z.array(z.string().max(MAX_NAME_LENGTH)).nullish(),
  description: text,
  owner: text,
});
export type ExternalObject = z.infer<typeof externalObject>;

const end = z.object({
  table: named,
  volume: named,
  external_metadata: named,
  path: z.object({ url: name }).nullish(),
  model_version: z.object({ name, version: z.coerce.string().max(40).nullish() }).nullish(),
});
export type End = z.infer<typeof end>;

const column = z.string().trim().max(MAX_NAME_LENGTH).nullish();
export const relationship = z.object({
  source: end,
  target: end,
  columns: z.array(z.object({ source: column, target: column })).nullish(),
});
export type Relationship = z.infer<typeof relationship>;

export const listedRelationship = z.object({
  external_lineage_info: relationship.nullish(),
  external_metadata_info: kindOfObject.nullish(),
});

const option = z.string().trim().max(255).optional().catch(undefined);

export const catalog = z.object({
  name,
  connection_name: text,
  options: z.object({ database: option, service_name: option, dataProjectId: option }).nullish(),
});
export type Catalog = z.infer<typeof catalog>;

export const connection = z.object({
  name,
  connection_type: text,
  options: z.object({ host: option, port: option, projectId: option }).nullish(),
});
export type Connection = z.infer<typeof connection>;
