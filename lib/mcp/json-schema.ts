import { z } from 'zod';

type Schema = z.core.JSONSchema.BaseSchema;

/** A field as a model should send it: without the spellings that a query string needs, or bounds that say nothing. */
function fieldSchema(field: z.ZodType): Schema {
  const { $schema, maximum, ...schema } = z.toJSONSchema(field, { io: 'input' });
  const byDefault = field.safeParse(undefined).data;
  return {
    ...schema,
    ...(typeof byDefault === 'boolean' && { type: 'boolean' }),
    ...(maximum !== undefined && maximum < Number.MAX_SAFE_INTEGER && { maximum }),
    ...(byDefault !== undefined && { default: byDefault }),
  };
}

export function inputSchemaOf({ shape }: z.ZodObject): Schema {
  const fields = Object.entries<z.ZodType>(shape);
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(([name, field]) => [name, fieldSchema(field)])),
    required: fields.filter(([, field]) => !field.safeParse(undefined).success).map(([name]) => name),
    additionalProperties: false,
  };
}

/** As input, so that it allows the fields that a later server adds. */
export function outputSchemaOf(output: z.ZodObject): Schema {
  return z.toJSONSchema(output, { io: 'input' });
}
