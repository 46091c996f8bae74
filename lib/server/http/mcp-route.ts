/** MCP over Streamable HTTP. Each request stands alone, so any instance can answer it. */
import { createMcpHandler } from '@modelcontextprotocol/server';
import { callTool, type Answerer } from '@/lib/mcp/call-tool';
import { mcpServer, type Calls } from '@/lib/mcp/server';
import type { Desk } from '@/lib/server/desk';
import { failureOf, type Reply } from '@/lib/server/traffic/responses';
import type { Visit } from '@/lib/server/traffic/visit';
import { objectOf } from './requests';

/** No stream is kept open: the tools never change, and it would hold a place in the lane. */
const NO_STREAMS = { maxSubscriptions: 0, keepAliveMs: 0 };

/** A call that fails is still answered with 200, so `onFailure` is how the log learns of it. */
export async function answerMcp(
  desk: Desk,
  visit: Visit,
  url: URL,
  onFailure: (error: unknown) => void,
): Promise<Reply> {
  const { request } = visit;
  const place = await visit.enter('questions');
  const answerer: Answerer = {
    ask: (name, input) => desk.ask(name, input),
    async check(input) {
      place.keep(0);
      await visit.enter('exports');
      return desk.check(input);
    },
  };
  const calls: Calls = {
    make: (name, input) => callTool(answerer, name, input),
    failureOf(error) {
      onFailure(error);
      const failure = failureOf(error, visit.id);
      visit.problem = failure.error.code;
      return failure;
    },
  };
  // The SDK refuses all but POST alike, and a `Request` cannot have every method.
  const method = request.method === 'POST' ? 'POST' : 'GET';
  // An object, so no batch: one place in the lane is for one call.
  const parsedBody = method === 'POST' ? await objectOf(request) : undefined;
  const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [
    name,
    `${value}`,
  ]);
  const response = await createMcpHandler(() => mcpServer(calls), NO_STREAMS).fetch(
    new Request(url, { method, headers }),
    { parsedBody },
  );
  const { connection, ...own } = Object.fromEntries(response.headers);
  return {
    status: response.status,
    headers: { ...own, 'cache-control': 'no-store' },
    body: await response.text(),
  };
}
