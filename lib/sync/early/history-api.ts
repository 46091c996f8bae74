/** `GET /api/2.0/sql/history/queries`: the statements of SQL warehouses and serverless compute, latest start first. */
import { z } from 'zod';
import { chunksOf } from '@/lib/model/chunks';
import { Problem } from '@/lib/model/errors';
import type { Instant } from '@/lib/model/time';
import type { RestGet } from '@/lib/store/databricks/rest';

const QUERIES = '/api/2.0/sql/history/queries';
/** Databricks takes under 1,000. */
const PAGE_SIZE = 500;
const MAX_PAGES = 40;
const IDS_PER_REQUEST = 50;

export const HISTORY_REMEDY =
  "Give the sync's identity CAN VIEW on each SQL warehouse that writes tables, or set HEADWATER_HISTORY_API=off.";

/** It goes into a name, or a list that is separated by `/`. */
const id = z.string().regex(/^[\w-]{1,128}$/);
const given = <Shape extends z.ZodType>(shape: Shape): z.ZodType<z.output<Shape> | undefined> =>
  shape.optional().catch(undefined);

const query = z.object({
  query_id: id,
  status: z.string(),
  query_start_time_ms: z.int().positive(),
  query_end_time_ms: given(z.int()),
  statement_type: given(z.string()),
  query_text: given(z.string()),
  user_name: given(z.string()),
  query_source: given(
    z.object({
      job_info: given(z.object({ job_id: given(id), job_run_id: given(id) })),
      notebook_id: given(id),
      sql_query_id: given(id),
    }),
  ),
});
export type Query = z.infer<typeof query>;

/** Databricks promises no field, and one odd entry should cost no other. */
const page = z.object({
  res: z.array(given(query)).default([]),
  has_next_page: z.boolean().default(false),
});

export const hasEnded = ({ status }: Query): boolean => ['FINISHED', 'FAILED', 'CANCELED'].includes(status);

function pageOf(body: string): z.infer<typeof page> {
  try {
    return page.parse(JSON.parse(body));
  } catch {
    // The parser's message quotes the text.
    throw new Problem('unavailable', 'its answer is no list of statements');
  }
}

export class HistoryApi {
  /** Set once a list was cut short. */
  isCut = false;

  constructor(
    private readonly get: RestGet,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /**
   * Those that started in a range, each once, a page at a time. Each page is asked for by an earlier end: the API
   * has been reported to ignore a page token that comes with a filter.
   */
  async *started(from: Instant, to: Instant, status?: 'RUNNING' | 'QUEUED'): AsyncGenerator<Query[]> {
    const seen = new Set<string>();
    for (let pages = 0, end = to; pages < MAX_PAGES; pages++) {
      const { queries, hasMore } = await this.ask([
        ['query_start_time_range.start_time_ms', from],
        ['query_start_time_range.end_time_ms', end],
        ...(status ? [['statuses', status] as const] : []),
      ]);
      const fresh = queries.filter(({ query_id }) => !seen.has(query_id));
      for (const { query_id } of fresh) seen.add(query_id);
      yield fresh;
      if (!hasMore) return;
      if (fresh.length === 0) break;
      // Whether the end itself is in the range is not documented.
      end = Math.min(...fresh.map((each) => each.query_start_time_ms)) + 1;
    }
    this.isCut = true;
  }

  async *withIds(ids: string[]): AsyncGenerator<Query[]> {
    for (const some of chunksOf(ids, IDS_PER_REQUEST)) {
      yield (await this.ask(some.map((each) => ['statement_ids', each]))).queries;
    }
  }

  private async ask(
    filters: (readonly [string, string | number])[],
  ): Promise<{ queries: Query[]; hasMore: boolean }> {
    const parameters = new URLSearchParams([
      ['max_results', String(PAGE_SIZE)],
      ...filters.map(([name, value]) => [`filter_by.${name}`, String(value)]),
    ]);
    const { res, has_next_page } = pageOf((await this.get(`${QUERIES}?${parameters}`, this.signal)).body);
    return { queries: res.filter((each) => each !== undefined), hasMore: has_next_page };
  }
}
