import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, printPieces, tell, tellGaps, tellListed } from '@/cli/common/output';
import { parseInput, QUESTIONS } from '@/lib/answers/shapes/questions';
import { fieldRows } from '@/lib/server/exports/derivation-export';

const TERMINAL_COLUMNS = ['stage', 'dataset', 'column', 'label', 'note', 'within', 'step', 'expression'];

export function addDerivationCommand(program: Command): void {
  const { about, input: shape } = QUESTIONS.derivation;
  addInputOptions(program.command('derivation'), shape, 'node')
    .description(about)
    .argument('<name>', shape.shape.node.description)
    .action((node: string, options: object) => {
      const common = program.opts<CommonOptions>();
      const input = parseInput(shape, { ...options, node });
      return withBackend(common, 'read', async (backend) => {
        if (common.format !== 'table') return printPieces(backend.export('derivation', input, common.format));
        const answer = await backend.ask('derivation', input);
        await print('table', { columns: TERMINAL_COLUMNS, pages: [answer.columns.flatMap(fieldRows)] });
        tell(answer.summary);
        tellListed(answer.columns.length, answer.total.columns, ' columns.');
        tell(`As of ${answer.at}. For the jobs and runs that wrote it, see headwater provenance.`);
        tellGaps(answer.gaps);
      });
    });
}
