import type { Command } from 'commander';
import { print, printPieces, tell, tellGaps } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import type { Impact } from '@/lib/answers/shapes/impact';
import { QUESTIONS } from '@/lib/answers/shapes/questions';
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
  addQuestion(
    program.command('impact'),
    { ...QUESTIONS.impact, argument: '<names...>' },
    async (backend, input, format) => {
      if (format === 'table') {
        const answer = await backend.ask('impact', input);
        const table = impactTable({ head: answer, pages: [answer.affected] });
        await print('table', { ...table, columns: TERMINAL_COLUMNS });
        return tellAround(answer);
      }
      await printPieces(backend.export('impact', input, format));
      // CSV has no place for the gaps.
      if (format === 'csv')
        tellAround(await backend.ask('impact', { ...input, offset: 0, limit: OWNERS_SHOWN }));
    },
  );
}
