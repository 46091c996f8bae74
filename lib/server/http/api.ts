import { Problem } from '@/lib/model/errors';
import type { Desk } from '@/lib/server/desk';
import { LONGEST_PAGE, type LaneName } from '@/lib/server/traffic/limits';
import { json, type Reply } from '@/lib/server/traffic/responses';
import type { Visit } from '@/lib/server/traffic/visit';
import { openApi } from './openapi';
import { queryOf } from './requests';
import { ROUTES, type Route } from './routes';

const DESCRIPTION = 'GET /api/v1/openapi.json';

const routes = new Map(ROUTES.map((route) => [`${route.method} /api/v1/${route.name}`, route]));

const OWN_LANES: Record<string, LaneName> = {
  lineage: 'pushes',
  import: 'jobs',
  'import-preview': 'jobs',
  sync: 'jobs',
  'retry-unread': 'jobs',
  prune: 'jobs',
  compact: 'jobs',
  backup: 'jobs',
  edges: 'exports',
  openlineage: 'exports',
  check: 'exports',
  metrics: 'pages',
  // Pages ask for all of these.
  tree: 'questions',
  evidence: 'questions',
};

function laneOf({ name, query: { shape } }: Route, query: ReturnType<typeof queryOf>): LaneName {
  const listed = 'limit' in shape ? Number(shape.limit.safeParse(query.limit).data ?? Infinity) : 0;
  const isFile = query.format !== undefined && query.format !== 'json';
  return OWN_LANES[name] ?? (isFile || listed > LONGEST_PAGE ? 'exports' : 'questions');
}

function wantedBy({ request: { method } }: Visit, { pathname }: URL): string {
  return `${method === 'HEAD' ? 'GET' : method} ${pathname.replace(/\/$/, '')}`;
}

/** For the log and the metrics, which are given no path: it could hold a name. */
export function routeName(visit: Visit, url: URL): string {
  const wanted = wantedBy(visit, url);
  if (wanted === DESCRIPTION) return 'openapi.json';
  if (url.pathname === '/api/health') return 'health';
  if (/^\/api\/v1\/mcp\/?$/.test(url.pathname)) return 'mcp';
  return routes.get(wanted)?.name ?? (url.pathname.startsWith('/api/auth/') ? 'auth' : 'unknown');
}

/** Answers a request under `/api/v1/`, for someone who has signed in. */
export async function answerApi(desk: Desk, visit: Visit, url: URL): Promise<Reply> {
  const wanted = wantedBy(visit, url);
  if (wanted === DESCRIPTION) return visit.enter('pages').then(() => json(openApi()));
  const route = routes.get(wanted);
  if (!route) throw new Problem('unknown_name', `There is no ${wanted}. See /api/v1/openapi.json.`);
  if (route.needs) await desk.require(route.needs, route.name);
  const query = queryOf(url);
  await visit.enter(laneOf(route, query));
  return route.answer(desk, query, visit.request);
}
