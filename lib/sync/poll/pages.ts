import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { parseBoundedJson } from '@/lib/model/json';
import type { RestGet } from '@/lib/store/databricks/rest';

const MAX_PAGES = 10_000;

const envelope = z.looseObject({ next_page_token: z.string().nullish() });

function pageOf(body: string): z.infer<typeof envelope> {
  try {
    return envelope.parse(parseBoundedJson(body, 'a page'));
  } catch (error) {
    // The engine's message quotes the text.
    throw error instanceof Problem ? error : new Problem('bad_input', 'a page of its list is no JSON object');
  }
}

/** The pages of one of Databricks' lists. Only a missing token ends it, since a page may be empty. */
export async function* pagesOf(
  get: RestGet,
  path: string,
  parameters: Record<string, string>,
  signal: AbortSignal | undefined,
): AsyncGenerator<Record<string, unknown>> {
  const query = new URLSearchParams(parameters);
  const tokens = new Set<string>();
  for (;;) {
    const page = pageOf((await get(`${path}?${query}`, signal)).body);
    yield page;
    const token = page.next_page_token;
    if (!token) return;
    if (tokens.has(token) || tokens.size >= MAX_PAGES)
      throw new Problem('unavailable', 'its list goes round in a circle');
    tokens.add(token);
    query.set('page_token', token);
  }
}
