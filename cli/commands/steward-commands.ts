import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, tell } from '@/cli/common/output';
import { OPERATIONS } from '@/lib/answers/shapes/operations';
import { parseInput } from '@/lib/answers/shapes/questions';
import { addList } from './list-command';

export function addStewardCommands(pii: Command, program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();
  const { decide, 'state-purpose': state } = OPERATIONS;

  addInputOptions(pii.command('decide'), decide.input, 'verdict', 'columns')
    .description(decide.about)
    .argument('<verdict>', decide.input.shape.verdict.description)
    .argument('<columns...>', decide.input.shape.columns.description)
    .action((verdict: string, columns: string[], { classes, ...options }: { classes?: string[] }) => {
      const named = classes?.flatMap((list) => list.split(','));
      const input = parseInput(decide.input, { ...options, verdict, columns, classes: named });
      // Not 'write', which would make a store where there is none.
      return withBackend(common(), 'read', async (backend) => {
        const answer = await backend.operate('decide', input);
        const rows = [
          ...answer.decided.map((column) => ({ column, outcome: input.verdict })),
          ...answer.tagged.map((column) => ({ column, outcome: 'left out: tagged' })),
        ];
        await print(common().format, { columns: ['column', 'outcome'], pages: [rows] }, answer);
        tell(answer.summary);
      });
    });

  addInputOptions(pii.command('purpose'), state.input, 'dataset', 'legal_basis')
    .description(state.about)
    .argument('<dataset>', state.input.shape.dataset.description)
    .option('--legal-basis <value>', state.input.shape.legal_basis.description)
    .action((dataset: string, { purpose, legalBasis }: { purpose?: string; legalBasis?: string }) => {
      const input = parseInput(state.input, { dataset, purpose, legal_basis: legalBasis });
      return withBackend(common(), 'read', async (backend) => {
        const answer = await backend.operate('state-purpose', input);
        if (common().format === 'json') await print('json', { columns: [], pages: [] }, answer);
        else tell(answer.summary);
      });
    });

  for (const name of ['decisions', 'suggestions', 'uses'] as const) addList(pii.command(name), `pii-${name}`);
}
