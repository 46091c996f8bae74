/** The SDK's own client, as an agent's host uses it. */
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BUILT_CLI, type Launch } from './product';

/** `legacy` begins with the handshake of 2025; `auto` finds the newest revision. */
type Mode = 'legacy' | 'auto';

async function connected(transport: Transport, mode: Mode) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const faults: Error[] = [];
  client.onerror = (error) => void faults.push(error);
  await client.connect(transport);
  const { tools } = await client.listTools();
  async function call(name: string, input: object = {}) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: { ...input } });
    const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    return { text, reply: JSON.parse(text), structuredContent, isError };
  }
  return { client, tools, call, faults };
}
export type Agent = Awaited<ReturnType<typeof connected>>;

export function agentAt(url: string, headers: Record<string, string> = {}, mode: Mode = 'auto') {
  return connected(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }), mode);
}

export function agentOfCommand(
  args: string[],
  { cli = BUILT_CLI, cwd, env }: Launch = {},
  mode: Mode = 'legacy',
) {
  const command = { command: process.execPath, args: [cli, 'mcp', ...args], cwd, env };
  return connected(new StdioClientTransport(command), mode);
}
