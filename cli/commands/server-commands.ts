import { InvalidArgumentError, Option, type Command } from 'commander';
import type { CommonOptions } from '@/cli/common/options';
import type { Listening } from '@/cli/common/run-server';

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

export function addServerCommands(program: Command): void {
  const commands = {
    demo: 'Load the sample lakehouse and serve it',
    serve: 'Serve the app and the API; sync when a warehouse is set',
  } as const;
  for (const name of ['demo', 'serve'] as const) {
    program
      .command(name)
      .description(commands[name])
      .option('--port <number>', 'The port (default: 3000); 0 takes any free one', portNumber)
      .option(
        '--host <address>',
        'The address to listen on (default: 127.0.0.1); beyond loopback it needs sign-in',
      )
      .addOption(new Option('--dev').default(false).hideHelp())
      .action(async (listening: Listening) => {
        const run = await import('@/cli/common/run-server');
        await run[name](listening, program.opts<CommonOptions>());
      });
  }
}
