import type { IncomingMessage, ServerResponse } from 'node:http';
import { json as parseJson } from 'node:stream/consumers';
import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { isSignedOut } from '@/lib/model/sign-in';
import { json, type Reply } from '@/lib/server/traffic/responses';
import type { Guard, Step } from '@/lib/sign-in/guard';
import { nextPath } from '@/lib/sign-in/next-path';
import { bodyOf } from './requests';

const MAX_BODY_BYTES = 2 ** 16;

export function redirect(location: string): Reply {
  return { status: 302, headers: { location, 'cache-control': 'no-store' }, body: '' };
}

/** Someone who is signed in already, as in another tab, goes straight on. */
async function begin(guard: Guard, request: IncomingMessage): Promise<Step> {
  const body = await parseJson(bodyOf(request, MAX_BODY_BYTES)).catch((error: unknown) => {
    if (error instanceof Problem && error.code === 'too_slow') throw error;
    throw new Problem('bad_input', 'The body must be JSON of at most 64 KB.');
  });
  const next = nextPath(z.object({ next: z.string() }).safeParse(body).data?.next);
  try {
    await guard.viewerOf(request);
    return { url: next, cookies: [] };
  } catch (error) {
    if (!isSignedOut(error) || !guard.flow) throw error;
    return guard.flow.begin(request, next);
  }
}

/** Undefined for any other route. Nothing else of next-auth is served, its session route least of all. */
export function answerSignIn(
  guard: Guard,
  request: IncomingMessage,
  response: ServerResponse,
  { pathname, searchParams }: URL,
): Promise<Reply> | undefined {
  const take = ({ url, cookies }: Step): Reply => {
    response.setHeader('set-cookie', cookies);
    return request.method === 'GET' ? redirect(url) : json({ url });
  };
  const wanted = `${request.method} ${pathname}`;
  if (wanted === 'POST /api/auth/sign-in') return begin(guard, request).then(take);
  const { flow } = guard;
  if (wanted === 'POST /api/auth/sign-out') return flow?.end(request).then(take);
  return flow && wanted === `GET ${flow.callbackPath}`
    ? flow.finish(request, searchParams).then(take)
    : undefined;
}
