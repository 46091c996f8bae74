import type { Command } from 'commander';
import { print, printPieces, tell, tellGaps, tellListed } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import { QUESTIONS } from '@/lib/answers/shapes/questions';
import { fieldRows } from '@/lib/server/exports/derivation-export';

const TERMINAL_COLUMNS = ['stage', 'dataset', 'column', 'label', 'note', 'within', 'step', 'expression'];

export function addDerivationCommand(program: Command): void {
  addQuestion(
    program.command('derivation'),
    { ...QUESTIONS.derivation, argument: '<name>' },
    async (backend, input, format) => {
      if (format !== 'table') return printPieces(backend.export('derivation', input, format));
      const answer = await backend.ask('derivation', input);
      await print('table', { columns: TERMINAL_COLUMNS, pages: [answer.columns.flatMap(fieldRows)] });
      tell(answer.summary);
      tellListed(answer.columns.length, answer.total.columns, ' columns.');
      tell(`As of ${answer.at}. For the jobs and runs that wrote it, see headwater provenance.`);
      tellGaps(answer.gaps);
    },
  );
}
