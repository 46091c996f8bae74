/** The switch for agents, and how a command says that it asks for one. */
import { Problem } from '@/lib/model/errors';

/** Sent by `headwater mcp`, so that the server's switch and audit log hold for it too. */
export const AGENT_HEADER = 'x-headwater-agent';

export function agentsAreOff(): Problem {
  return new Problem(
    'forbidden',
    'MCP is off, since an agent may be outside the account. An admin turns it on by starting the server with ' +
      'HEADWATER_MCP=on. Where no server runs, set that for `headwater mcp` itself.',
  );
}
