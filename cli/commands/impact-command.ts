import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, printPieces, tell, tellGaps } from '@/cli/common/output';
import type { Impact } from '@/lib/answers/shapes/impact';
import { parseInput, QUESTIONS } from '@/lib/answers/shapes/questions';
import { impactTable } from '@/lib/server/exports/impact-export';

const OWNERS_SHOWN = 10;
const TERMINAL_COLUMNS = [
  'severity',
  'dataset',
  'column',
  'label',
  'via',
  'from_dataset',
  'from_column',
  'metrics',
];

function tellAround({ summary, owners, matched, gaps }: Impact): void {
  tell(summary);
  const names = owners.slice(0, OWNERS_SHOWN).flatMap(({ owner }) => owner ?? []);
  const more = matched.owners > OWNERS_SHOWN ? ', and more (see --format markdown)' : '';
  if (names.length > 0) tell(`Whom to tell: ${names.join(', ')}${more}`);
  tellGaps(gaps);
}

export function addImpactCommand(program: Command): void {
  const { about, input: shape } = QUESTIONS.impact;
  addInputOptions(program.command('impact'), shape, 'node')
    .description(about)
    .argument('<names...>', 'The columns or datasets that change')
    .action((node: string[], options: object) => {
      const common = program.opts<CommonOptions>();
      const input = parseInput(shape, { ...options, node });
      return withBackend(common, 'read', async (backend) => {
        if (common.format === 'table') {
          const answer = await backend.ask('impact', input);
          const table = impactTable({ head: answer, pages: [answer.affected] });
          await print('table', { ...table, columns: TERMINAL_COLUMNS });
          return tellAround(answer);
        }
        await printPieces(backend.export('impact', input, common.format));
        // CSV has no place for the gaps.
        if (common.format === 'csv')
          tellAround(await backend.ask('impact', { ...input, offset: 0, limit: OWNERS_SHOWN }));
      });
    });
}
