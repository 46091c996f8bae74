import { z } from 'zod';
import { MAX_NAME_LENGTH } from '@/lib/model/names';

type Schema = z.core.JSONSchema.BaseSchema;

/** No sensible call meets these, and they would be said of nearly every field. */
const IDLE_BOUNDS = {
  minimum: 0,
  maximum: Number.MAX_SAFE_INTEGER,
  minLength: 1,
  maxLength: MAX_NAME_LENGTH,
};

function dropIdleBounds({ jsonSchema }: { jsonSchema: Schema }): void {
  for (const [key, bound] of Object.entries(IDLE_BOUNDS))
    if (jsonSchema[key] === bound) Reflect.deleteProperty(jsonSchema, key);
}

/** A field as a model should send it: without the spellings that a query string needs. */
function fieldSchema(field: z.ZodType): Schema {
  const { $schema, ...schema } = z.toJSONSchema(field, { io: 'input', override: dropIdleBounds });
  const byDefault = field.safeParse(undefined).data;
  return {
    ...schema,
    ...(typeof byDefault === 'boolean' && { type: 'boolean' }),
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
