/** Finds the server's routes, and makes requests for them from their schemas. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { create } from 'tar';
import { withQuery } from '@/lib/model/addresses';
import { BUILT_CLI } from '@/test/support/product';
import { OPEN_OUTSIDE, VISIBLE_TABLE } from './lakehouse';

export interface Schema {
  type?: string;
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

interface Operation {
  description?: string;
  parameters: { name: string; required: boolean; schema: Schema }[];
  requestBody?: { content: Record<string, { schema?: Schema }> };
}

export interface Route extends Operation {
  method: string;
  path: string;
  /** Undefined where anyone who is signed in may call it. */
  roles?: string[];
}

export type Query = Record<string, string | string[]>;

export interface Call {
  route: Route;
  query: Query;
  /** The text that its body is made from. */
  about?: string;
}

export interface Caller {
  url: string;
  cookie?: string;
}

export const OPENAPI = '/api/v1/openapi.json';

export const bare = (method: string, path: string): Route => ({ method, path, parameters: [] });

export const permits = (route: Route, roles: string[]) =>
  route.roles?.some((role) => roles.includes(role)) ?? true;

export async function describedRoutes(admin: Caller): Promise<Route[]> {
  const { paths } = JSON.parse((await send(admin, { route: bare('GET', OPENAPI), query: {} })).body);
  return Object.entries<Record<string, Operation>>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
      roles: /For the roles: (.*)\./.exec(operation.description ?? '')?.[1].split(', '),
    })),
  );
}

/** Every path under /api/ that the built server spells out, whether it serves it or not. */
export function spelledPaths(): string[] {
  const folder = path.dirname(BUILT_CLI);
  const code = readdirSync(folder).map((file) => readFileSync(path.join(folder, file), 'utf8'));
  return [...new Set(code.join().match(/(?<=["'` ])\/api\/[\w./-]*\w/g))];
}

/** Every value of a parameter that is not free text. */
export function choicesOf(schema: Schema): unknown[] {
  if (schema.anyOf) return schema.anyOf.flatMap(choicesOf);
  if (schema.items) return choicesOf(schema.items);
  if (schema.type === 'boolean') return [true, false];
  if (schema.type === 'integer' || schema.type === 'number') return [Math.max(1, schema.minimum ?? 1)];
  return schema.enum ?? (schema.const === undefined ? [] : [schema.const]);
}

/** Not required, since a project may come instead, but a body that has neither is refused. */
const WANTED = ['files'];

function filled(schema: Schema, text: string): unknown {
  if (schema.anyOf) return filled(schema.anyOf[0], text);
  if (schema.items) return [filled(schema.items, text)];
  if (schema.type !== 'object') return choicesOf(schema)[0] ?? text;
  return Object.fromEntries(
    Object.entries(schema.properties ?? {})
      .filter(([key]) => schema.required?.includes(key) || WANTED.includes(key))
      .map(([key, field]) => [key, filled(field, text)]),
  );
}

/** A declared edge to what the text names. */
function archive(text: string): Buffer {
  const cwd = mkdtempSync(path.join(tmpdir(), 'headwater-leak-'));
  writeFileSync(path.join(cwd, 'edges.csv'), `source_dataset,target_dataset\n${VISIBLE_TABLE},${text}\n`);
  const bytes = create({ cwd, sync: true }, ['edges.csv']).read() as Buffer;
  rmSync(cwd, { recursive: true });
  return bytes;
}

/** A body that no schema describes needs an entry here, with the parameters that go with it. */
const BODIES: Record<string, (text: string) => { body: Buffer; query: Query }> = {
  'application/x-tar': (text) => ({ body: archive(text), query: { path: 'edges.csv' } }),
};

/** What a body needs to be taken, beyond the fields that its schema requires. */
const FIELDS: Record<string, object> = {
  '/api/v1/decide': { classes: ['name'] },
  '/api/v1/declare': { source: 'farm.mart.plan', reason: 'By hand' },
  // One declaration goes through these three in turn.
  '/api/v1/edit-declaration': { source: VISIBLE_TABLE, target: 'farm.mart.costs', reason: 'By hand' },
  '/api/v1/withdraw-declaration': { revision: 2, reason: 'By hand' },
  '/api/v1/undo-declaration': { revision: 3 },
  '/api/v1/silence': { hours: 1, kind: 'lateness' },
  '/api/v1/state-purpose': { purpose: 'Rotas' },
};

/** The same for a body about the visible table alone, so that the others still try each secret as `name`. */
const FIELDS_IF_VISIBLE: Record<string, object> = {
  '/api/v1/unmerge': { name: OPEN_OUTSIDE[0] },
  '/api/v1/merge': { name: OPEN_OUTSIDE[1] },
  '/api/v1/dismiss': { name: OPEN_OUTSIDE[2] },
};

/** A route in one of its formats, each of which is written by code of its own. */
export const outletOf = ({ route, query }: Call) => `${route.path} ${query.format ?? 'json'}`;

export function outletsOf(route: Route): string[] {
  const { schema = { const: 'json' } } = route.parameters.find(({ name }) => name === 'format') ?? {};
  return choicesOf(schema).map((format) => outletOf({ route, query: { format: `${format}` } }));
}

export const titleOf = ({ route, query, about }: Call) =>
  `${route.method} ${route.path} ${JSON.stringify(query)} ${about ?? ''}`.trim();

export async function send({ url, cookie = '' }: Caller, { route, query, about = '' }: Call) {
  const [type, { schema = {} } = {}] = Object.entries(route.requestBody?.content ?? {})[0] ?? [];
  const own = about === VISIBLE_TABLE ? FIELDS_IF_VISIBLE[route.path] : {};
  const json = () => JSON.stringify({ ...(filled(schema, about) as object), ...FIELDS[route.path], ...own });
  const made = BODIES[type!]?.(about) ?? { body: type && json(), query: {} };
  const response = await fetch(url + withQuery(route.path, { ...query, ...made.query }), {
    method: route.method,
    headers: { cookie, origin: url, ...(type && { 'content-type': type }) },
    body: made.body as BodyInit,
    redirect: 'manual',
  });
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    body: await response.text(),
  };
}
