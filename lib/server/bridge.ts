/** How Next's routes, which are bundled apart, reach the API of the process that hosts them. */
import type { Api } from './api';
import type { Reply } from './responses';

const host = globalThis as { headwaterApi?: Api };

export function offerApi(api: Api): void {
  host.headwaterApi = api;
}

export async function respond(answer: (api: Api) => Promise<Reply>): Promise<Response> {
  if (!host.headwaterApi)
    throw new Error('The app was not started by `headwater serve`, so it has no store.');
  const { status, headers, body } = await answer(host.headwaterApi);
  if (typeof body === 'string') return new Response(body, { status, headers });
  const pieces = body[Symbol.asyncIterator]();
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await pieces.next();
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(next.value));
    },
    cancel: async () => void (await pieces.return?.()),
  });
  return new Response(stream, { status, headers });
}
