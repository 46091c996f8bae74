import type { Command } from 'commander';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('Serve the answers to an agent, by MCP on standard input and output')
    // Only now, so that no other command waits for the SDK to load.
    .action(async () => (await import('./mcp-stdio')).serveAgent(program.opts()));
}
