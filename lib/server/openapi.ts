import { z } from 'zod';
import { failure } from '@/lib/answers/shapes/common';
import { healthOutput } from '@/lib/answers/shapes/overview';
import { EDGES, QUESTIONS } from '@/lib/answers/shapes/questions';
import { importReport } from '@/lib/sync/import';
import packageJson from 'headwater/package.json' with { type: 'json' };
import { CSV_QUESTIONS, importQuery, syncQuery } from './requests';

function content(shape: z.ZodType): object {
  return { 'application/json': { schema: z.toJSONSchema(shape) } };
}

function operation(summary: string, input: z.ZodObject, output: z.ZodType, body?: object): object {
  const { properties = {} } = z.toJSONSchema(input, { io: 'input' });
  return {
    summary,
    parameters: Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: !z.safeParse(input.shape[name], undefined).success,
      schema,
    })),
    ...(body && { requestBody: { required: true, content: body } }),
    responses: {
      200: { description: summary, content: content(output) },
      default: { description: 'What went wrong', content: content(failure) },
    },
  };
}

export function openApi(): object {
  const nothing = z.object({});
  const questions = Object.entries({ ...QUESTIONS, edges: EDGES }).map(([name, { about, input, output }]) => {
    const formats = CSV_QUESTIONS.includes(name) ? { format: z.enum(['json', 'csv']).default('json') } : {};
    return [`/api/v1/${name}`, { get: operation(about, z.object({ ...input.shape, ...formats }), output) }];
  });
  const event = z.looseObject({ eventTime: z.string() }).describe('An OpenLineage event');
  return {
    openapi: '3.1.0',
    info: { title: 'Headwater', version: packageJson.version },
    paths: {
      ...Object.fromEntries(questions),
      '/api/health': { get: operation('Whether the server and its index are ready', nothing, healthOutput) },
      '/api/v1/lineage': {
        post: operation(
          'Stores OpenLineage events',
          nothing,
          z.object({ accepted: z.number() }),
          content(z.union([event, z.array(event)])),
        ),
      },
      '/api/v1/import': {
        post: operation('Imports the files of a tar archive', importQuery, importReport, {
          'application/x-tar': {},
        }),
      },
      '/api/v1/sync': {
        post: operation('Runs one pass from the system tables', syncQuery, z.looseObject({})),
      },
    },
  };
}
