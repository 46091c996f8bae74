import type { Command } from 'commander';
import type { z } from 'zod';
import { parseInput } from '@/lib/answers/shapes/questions';
import type { Backend } from '@/lib/server/backend';
import { withBackend } from './connect';
import { addInputOptions, type CommonOptions } from './options';
import type { Format } from './output';

interface Question {
  about: string;
  input: z.ZodObject;
  /** The argument that gives the input's `node`. Without one, that is an option like the other fields. */
  argument?: '<name>' | '[name]' | '<names...>' | '<table>';
}

/** Makes a command of a question. Its input is checked before the store is opened for `show`. */
export function addQuestion<Asked extends Question>(
  command: Command,
  { about, input: shape, argument }: Asked,
  show: (backend: Backend, input: z.output<Asked['input']>, format: Format) => Promise<void>,
): void {
  addInputOptions(command, shape, ...(argument ? ['node'] : [])).description(about);
  if (argument) command.argument(argument, shape.shape.node.description);
  command.action(() => {
    const common = command.optsWithGlobals<CommonOptions>();
    const [node] = command.processedArgs;
    const input = parseInput<Asked['input']>(shape, { ...command.opts(), ...(argument && { node }) });
    return withBackend(common, 'read', (backend) => show(backend, input, common.format));
  });
}
