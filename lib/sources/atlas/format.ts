/** The JSON of Apache Atlas' v2 API, which Microsoft Purview shares. */
import { z } from 'zod';
import { MAX_NAME_LENGTH } from '@/lib/model/names';

/** A custom type may have an attribute of the same name and another shape. */
const lenient = <Shape extends z.ZodType>(shape: Shape): z.ZodCatch<z.ZodOptional<Shape>> =>
  shape.optional().catch(undefined);
const text = lenient(z.string().trim().min(1));
const name = z.string().trim().max(MAX_NAME_LENGTH).nullish();
const guid = z.union([z.string(), z.number().transform(String)]);

const reference = z.object({
  guid: guid.nullish(),
  typeName: name,
  qualifiedName: z.string().nullish(),
  uniqueAttributes: z.object({ qualifiedName: z.string().nullish() }).nullish(),
  displayText: text,
  entityStatus: text,
  relationshipStatus: text,
});
export type Reference = z.infer<typeof reference>;

const references = z.array(reference);
const links = z.object({
  inputs: references.nullish(),
  outputs: references.nullish(),
  columnLineages: lenient(references),
  columns: lenient(references),
  partitionKeys: lenient(references),
  table: lenient(reference),
  query: lenient(reference),
});

const entity = z.object({
  guid: guid.nullish(),
  typeName: z.string().trim().min(1).max(MAX_NAME_LENGTH),
  status: text,
  updateTime: lenient(z.number()),
  classifications: z.array(z.object({ typeName: z.string().max(255), entityGuid: guid.nullish() })).nullish(),
  attributes: links
    .extend({
      qualifiedName: z.string().trim().nullish(),
      name: text,
      owner: text,
      comment: text,
      description: text,
      type: text,
      data_type: text,
      position: lenient(z.number()),
      location: text,
      tableType: text,
      operationType: text,
      columnMapping: z.unknown().optional(),
      expression: text,
      // Atlas spells it so.
      depenendencyType: text,
    })
    .nullish(),
  relationshipAttributes: links.nullish(),
});
export type RawEntity = z.infer<typeof entity>;

const byGuid = z.record(z.string(), entity).nullish();

export const document = z.object({
  entity: entity.nullish(),
  entities: z.array(entity).nullish(),
  referredEntities: byGuid,
  guidEntityMap: byGuid,
  relations: z
    .array(z.object({ fromEntityId: guid, toEntityId: guid, columnMapping: z.unknown().optional() }))
    .nullish(),
  relationship: z
    .object({
      typeName: z.string(),
      status: text,
      end1: reference,
      end2: reference,
      attributes: z.object({ columnMapping: z.unknown().optional() }).nullish(),
    })
    .nullish(),
});
export type Document = z.infer<typeof document>;

/** A lone entity or relationship, and a hook's message, as the response that would hold it. */
export function unwrapped(value: unknown): unknown {
  if (!(value instanceof Object)) return value;
  if ('typeName' in value) return 'end1' in value ? { relationship: value } : { entity: value };
  const message = 'message' in value ? value.message : undefined;
  return message instanceof Object && 'entities' in message ? message.entities : value;
}

const pairs = z.array(z.object({ Source: name, Sink: name }));
const datasetMappings = z.array(
  z.object({
    DatasetMapping: z.object({ Source: z.string(), Sink: z.string() }),
    ColumnMapping: pairs.nullish(),
  }),
);

export interface Mapping {
  /** Qualified names, or `*` for every input or output. */
  source: string;
  sink: string;
  columns: [source: string, sink: string][];
}

/** Purview keeps this as JSON in a string. Between two datasets it lists columns alone. Undefined if it is damaged. */
export function mappingsOf(attribute: unknown): Mapping[] | undefined {
  let value: unknown;
  try {
    value = typeof attribute === 'string' ? JSON.parse(attribute.trim() || '[]') : (attribute ?? []);
  } catch {
    return undefined;
  }
  const columnsOf = (list: z.infer<typeof pairs>): Mapping['columns'] =>
    list.flatMap(({ Source, Sink }) =>
      Source && Sink && Source !== '*' && Sink !== '*' ? [[Source, Sink]] : [],
    );
  const full = datasetMappings.safeParse(value).data;
  if (full)
    return full.map(({ DatasetMapping: { Source, Sink }, ColumnMapping }) => ({
      source: Source,
      sink: Sink,
      columns: columnsOf(ColumnMapping ?? []),
    }));
  const columns = columnsOf(pairs.safeParse(value).data ?? []);
  return columns.length > 0 ? [{ source: '*', sink: '*', columns }] : undefined;
}
