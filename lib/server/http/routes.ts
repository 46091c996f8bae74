import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { CHECK } from '@/lib/answers/shapes/check';
import { OPERATIONS, type OperationName } from '@/lib/answers/shapes/operations';
import { importPreview } from '@/lib/answers/shapes/preview';
import { EDGES, OPENLINEAGE, parseInput, QUESTIONS, type QuestionName } from '@/lib/answers/shapes/questions';
import { messageOf, Problem } from '@/lib/model/errors';
import { importReport } from '@/lib/model/import-report';
import type { Permission } from '@/lib/model/rights';
import { pause } from '@/lib/model/turns';
import type { Desk } from '@/lib/server/desk';
import { type ExportName, EXPORTS, isExported } from '@/lib/server/exports/exports';
import { edgesTable, TABLES, tableOf } from '@/lib/server/exports/tables/tables';
import { asCsv, asJsonArray } from '@/lib/server/exports/tabular';
import { progressOfVisit } from '@/lib/server/traffic/progress';
import { json, streamed, type Reply } from '@/lib/server/traffic/responses';
import { MAX_REFUSED_AT_ONCE, readEvent, type LineageEvent } from '@/lib/sources/openlineage/event';
import { importOptionsOf, importQuery, jsonOf, localImport, objectOf, syncQuery } from './requests';
import { withUpload } from './upload';

const MAX_EVENTS = 10_000;

export interface Route {
  method: 'GET' | 'POST';
  /** Its path under `/api/v1/`. */
  name: string;
  about: string;
  /** Checked before the body is read. Null for anyone who is signed in. */
  needs: Permission | null;
  query: z.ZodObject;
  /** By media type; null where the content has no schema. */
  body?: Record<string, z.ZodType | null>;
  output: z.ZodType;
  answer(desk: Desk, query: Record<string, string | string[]>, request: IncomingMessage): Promise<Reply>;
}

const nothing = z.object({});
const withCsv = (input: z.ZodObject): z.ZodObject =>
  z.object({ ...input.shape, format: z.enum(['json', 'csv']).default('json') });

function isCsv(format: unknown, offered: boolean): boolean {
  if (format === undefined || format === 'json') return false;
  if (format === 'csv' && offered) return true;
  throw new Problem('bad_input', `format must be json${offered ? ' or csv' : ''}.`);
}

function questionRoute(name: QuestionName): Route {
  const { about, input, output } = QUESTIONS[name];
  const hasTable = name in TABLES;
  return {
    method: 'GET',
    name,
    about,
    needs: 'read',
    query: hasTable ? withCsv(input) : input,
    output,
    async answer(desk, { format, ...query }) {
      if (!isCsv(format, hasTable)) return json(await desk.ask(name, query));
      return streamed(asCsv(tableOf(name, await desk.ask(name, query, true))), `${name}.csv`);
    },
  };
}

/** Whole, it is too large to hold, so it goes out as a stream. */
function exportRoute(name: ExportName & QuestionName): Route {
  const { formats: offered, isSealed } = EXPORTS[name];
  const formats = z.object({ format: z.enum(offered).default('json') });
  const files = { json: undefined, csv: `${name}.csv`, markdown: `${name}.md`, sql: `${name}.sql` };
  return {
    ...questionRoute(name),
    query: z.object({ ...QUESTIONS[name].input.shape, ...formats.shape }),
    async answer(desk, { format: asked, ...query }) {
      const { format } = parseInput(formats, { format: asked });
      const isFile = isSealed && asked !== undefined;
      if (format === 'json' && 'limit' in query && !isFile) return json(await desk.ask(name, query));
      return streamed(desk.export(name, query, format), files[format]);
    },
  };
}

function operationRoute(name: OperationName): Route {
  const { about, method, needs, input, output }: (typeof OPERATIONS)[OperationName] = OPERATIONS[name];
  const isGet = method === 'GET';
  return {
    method,
    name,
    about,
    needs,
    query: isGet ? input : nothing,
    body: isGet ? undefined : { 'application/json': input },
    output,
    answer: async (desk, query, request) =>
      json(await desk.operate(name, isGet ? query : await objectOf(request))),
  };
}

function importRoute(name: string, work: 'import' | 'preview', about: string, output: z.ZodType): Route {
  return {
    method: 'POST',
    name,
    about,
    needs: 'declare',
    query: importQuery,
    body: { 'application/x-tar': null },
    output,
    async answer(desk, query, request) {
      const progress = progressOfVisit();
      if (request.headers['content-type'] === 'application/x-tar') {
        const { path, own, ...flags } = parseInput(importQuery, query);
        const options = { ...importOptionsOf(flags), sender: own ? desk.viewer.name : undefined };
        return json(
          await withUpload<object>(request, path, ({ paths, under, shown }) =>
            desk[work](paths, { ...options, under, progress }, shown),
          ),
        );
      }
      if (desk.viewer.proof !== 'owner')
        throw new Problem('forbidden', "Importing the server's own files takes the data folder's token.");
      const { paths, ...options } = parseInput(localImport, await objectOf(request));
      return json(await desk[work](paths, { ...importOptionsOf(options), progress }));
    },
  };
}

async function eventsOf(desk: Desk, body: unknown): Promise<LineageEvent[]> {
  const values: unknown[] = Array.isArray(body) ? body : [body];
  if (values.length > MAX_EVENTS)
    throw new Problem('too_large', `A request may hold at most ${MAX_EVENTS} events.`);
  const events: LineageEvent[] = [];
  const refused: unknown[] = [];
  let first: Problem | undefined;
  for (const [index, value] of values.entries()) {
    await pause();
    try {
      events.push(readEvent(value));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const inList = `Event ${index + 1}: ${messageOf(error)} None was stored.`;
      first ??= Array.isArray(body) ? new Problem(error.code, inList) : error;
      if (refused.push(value) === MAX_REFUSED_AT_ONCE) break;
    }
  }
  if (!first) return events;
  await desk.keepRefused(refused);
  throw first;
}

const event = z.looseObject({ eventTime: z.string() }).describe('An OpenLineage event');

/** Every route under `/api/v1/`. The dispatcher and the OpenAPI description are both made from this. */
export const ROUTES: Route[] = [
  ...(Object.keys(QUESTIONS) as QuestionName[]).map((name) =>
    isExported(name) ? exportRoute(name) : questionRoute(name),
  ),
  ...(Object.keys(OPERATIONS) as OperationName[]).map(operationRoute),
  {
    method: 'GET',
    name: 'edges',
    about: EDGES.about,
    needs: 'read',
    query: withCsv(EDGES.input),
    output: EDGES.output,
    answer(desk, { format, ...query }) {
      const table = edgesTable(desk.edges(query));
      return isCsv(format, true) ? streamed(asCsv(table), 'edges.csv') : streamed(asJsonArray(table));
    },
  },
  {
    method: 'GET',
    name: 'openlineage',
    about: OPENLINEAGE.about,
    needs: 'read',
    query: z.object({ ...OPENLINEAGE.input.shape, format: z.literal('json').optional() }),
    output: OPENLINEAGE.output,
    answer(desk, { format, ...query }) {
      isCsv(format, false);
      return streamed(desk.export('openlineage', query, 'json'), format ? 'openlineage.json' : undefined);
    },
  },
  {
    method: 'GET',
    name: 'metrics',
    about: 'Metrics in the text format of Prometheus; also at /metrics',
    needs: 'monitor',
    query: nothing,
    output: z.string(),
    answer: (desk) => desk.metrics(),
  },
  {
    method: 'POST',
    name: 'check',
    about: CHECK.about,
    needs: 'read',
    query: nothing,
    body: { 'application/json': CHECK.input },
    output: CHECK.output,
    answer: async (desk, _, request) => json(await desk.check(await objectOf(request))),
  },
  {
    method: 'POST',
    name: 'lineage',
    about: 'Stores OpenLineage events',
    needs: 'push',
    query: nothing,
    body: { 'application/json': z.union([event, z.array(event)]) },
    output: z.object({ accepted: z.number() }),
    async answer(desk, _, request) {
      const events = await eventsOf(desk, await jsonOf(request));
      await desk.receive(events);
      return json({ accepted: events.length });
    },
  },
  importRoute('import', 'import', 'Imports the files of a tar archive', importReport),
  importRoute('import-preview', 'preview', 'What importing them would give; stores nothing', importPreview),
  {
    method: 'POST',
    name: 'sync',
    about: 'Runs one pass from the system tables',
    needs: 'administer',
    query: syncQuery,
    output: z.looseObject({}),
    answer: async (desk, query) => json(await desk.sync(parseInput(syncQuery, query))),
  },
];
