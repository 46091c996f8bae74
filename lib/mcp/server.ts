import {
  fromJsonSchema,
  McpServer,
  type CallToolResult,
  type JsonSchemaType,
  type jsonSchemaValidator,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import packageJson from 'headwater/package.json' with { type: 'json' };
import type { Failure } from '@/lib/answers/shapes/common';
import type { ToolReply } from './call-tool';
import { fit } from './fit';
import { INSTRUCTIONS } from './instructions';
import { inputSchemaOf } from './json-schema';
import { TOOLS, type ToolName } from './tools';

/** What differs between the transports. */
export interface Calls {
  /** `cancelled` is aborted once the agent no longer waits. */
  make(name: ToolName, input: object, cancelled: AbortSignal): Promise<ToolReply>;
  /** What the agent may be told of an error. */
  failureOf(error: unknown): Failure;
}

/** The questions check their own input, and say more about a fault than a schema can. */
const UNCHECKED: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};
const advertised = (schema: object): StandardSchemaWithJSON<object> =>
  fromJsonSchema(schema as JsonSchemaType, UNCHECKED);

/**
 * Made once, since each request over HTTP gets a server of its own. A host puts this list in the model's context,
 * so it has no output schemas, which would be most of it.
 */
const LISTED = Object.entries(TOOLS).map(([name, { about, input }]) => ({
  name: name as ToolName,
  description: about,
  inputSchema: advertised(inputSchemaOf(input)),
  annotations: { readOnlyHint: true, openWorldHint: false },
}));

const asText = (reply: object): CallToolResult['content'] => [{ type: 'text', text: JSON.stringify(reply) }];

export function mcpServer(calls: Calls): McpServer {
  const server = new McpServer(
    { name: 'headwater', title: 'Headwater', version: packageJson.version },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const { name, ...tool } of LISTED) {
    server.registerTool(name, tool, async (input, { mcpReq }): Promise<CallToolResult> => {
      try {
        const reply = await calls.make(name, input, mcpReq.signal);
        return { content: asText(reply), structuredContent: reply };
      } catch (error) {
        // A message may repeat what was sent, however long.
        return { content: asText(fit(calls.failureOf(error), (kept) => kept)), isError: true };
      }
    });
  }
  return server;
}
