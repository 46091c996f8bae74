import { Console } from 'node:console';
import { finished } from 'node:stream/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import PQueue from 'p-queue';
import { runningServer, withBackend, type StoreChoice } from '@/cli/common/connect';
import { tell } from '@/cli/common/output';
import { callTool, type ToolReply } from '@/lib/mcp/call-tool';
import { mcpServer, type Calls } from '@/lib/mcp/server';
import { messageOf, Problem } from '@/lib/model/errors';
import { agentsAreOff } from '@/lib/server/agents';
import type { Backend } from '@/lib/server/backend';
import { readSettings } from '@/lib/server/setup/settings';
import { LANES } from '@/lib/server/traffic/limits';
import { failureOf } from '@/lib/server/traffic/responses';

/** Without opening the store, which an import may hold for longer than a host waits for its greeting. */
async function areAgentsOn({ data, url }: StoreChoice): Promise<boolean> {
  const isOnAt = async (server: Backend): Promise<boolean> => (await server.operate('agents', {})).enabled;
  if (url !== undefined) return withBackend({ url }, 'read', isOnAt);
  const settings = readSettings(process.env, data);
  const server = await runningServer(settings);
  return server ? isOnAt(server) : settings.mcp;
}

/** The store is held only during a call, so that an import or a server can take it in between. */
export async function serveAgent(choice: StoreChoice): Promise<void> {
  // Standard output is the protocol's alone.
  globalThis.console = new Console(process.stderr);
  if (!(await areAgentsOn(choice))) throw agentsAreOff();
  // One process must not open a DuckDB file twice at once.
  const queue = new PQueue({ concurrency: choice.url === undefined ? 1 : LANES.questions.each });
  const calls: Calls = {
    make(name, input, cancelled) {
      const call = async (): Promise<ToolReply> => {
        cancelled.throwIfAborted();
        return withBackend(choice, 'read', async (backend) =>
          callTool(await backend.forAgent(), name, input),
        );
      };
      return queue.add(call, { throwOnTimeout: true });
    },
    failureOf(error) {
      if (!(error instanceof Problem)) tell(`A call failed: ${messageOf(error)}`);
      return failureOf(error);
    },
  };
  const connection = serveStdio(() => mcpServer(calls), { onerror: (error) => tell(messageOf(error)) });
  await finished(process.stdin, { writable: false }).catch(() => undefined);
  await connection.close();
  await queue.onIdle();
}
