import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { printPieces } from '@/cli/common/output';
import { OPENLINEAGE, parseInput } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';

export function addExportCommand(program: Command): void {
  const { about, input: shape } = OPENLINEAGE;
  addInputOptions(program.command('export'), shape, 'node')
    .description(about)
    .argument('[name]', shape.shape.node.description)
    .action((node: string | undefined, options: object) => {
      const common = program.opts<CommonOptions>();
      if (common.format !== 'table' && common.format !== 'json')
        throw new Problem('bad_input', 'OpenLineage events are JSON. For rows, use headwater edges.');
      const input = parseInput(shape, { ...options, node });
      return withBackend(common, 'read', (backend) =>
        printPieces(backend.export('openlineage', input, 'json')),
      );
    });
}
