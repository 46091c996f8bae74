import { z } from 'zod';
import { failure } from '@/lib/answers/shapes/common';
import { healthOutput, readinessOutput } from '@/lib/answers/shapes/overview';
import { rolesThatMay } from '@/lib/model/rights';
import packageJson from 'headwater/package.json' with { type: 'json' };
import { ROUTES, type Route } from './routes';

function content(shape: z.ZodType): object {
  return {
    [shape instanceof z.ZodString ? 'text/plain' : 'application/json']: { schema: z.toJSONSchema(shape) },
  };
}

function operation({ about, needs, query, body, output }: Omit<Route, 'method' | 'name' | 'answer'>): object {
  const { properties = {} } = z.toJSONSchema(query, { io: 'input' });
  const bodies = Object.entries(body ?? {}).map(([type, shape]) => [
    type,
    shape ? { schema: z.toJSONSchema(shape, { io: 'input' }) } : {},
  ]);
  return {
    summary: about,
    ...(needs && { description: `For the roles: ${rolesThatMay(needs).join(', ')}.` }),
    parameters: Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: !z.safeParse(query.shape[name], undefined).success,
      schema,
    })),
    ...(body && { requestBody: { required: true, content: Object.fromEntries(bodies) } }),
    responses: {
      200: { description: about, content: content(output) },
      default: { description: 'What went wrong', content: content(failure) },
    },
  };
}

export function openApi(): object {
  const health = {
    about: 'That the server is alive, and the state of its index',
    needs: null,
    query: z.object({}),
    output: healthOutput,
  };
  const ready = { ...health, about: 'Whether to send requests here; 503 if not', output: readinessOutput };
  return {
    openapi: '3.1.0',
    info: { title: 'Headwater', version: packageJson.version },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    security: [{ token: [] }],
    paths: {
      ...Object.fromEntries(
        ROUTES.map((route) => [`/api/v1/${route.name}`, { [route.method.toLowerCase()]: operation(route) }]),
      ),
      '/api/health': { get: { ...operation(health), security: [] } },
      '/api/ready': { get: { ...operation(ready), security: [] } },
    },
  };
}
