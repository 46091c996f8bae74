import type { Command } from 'commander';
import { print, tell, tellGaps, tellListed } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import type { Gap } from '@/lib/answers/shapes/common';
import { QUESTIONS } from '@/lib/answers/shapes/questions';
import { tableOf } from '@/lib/server/exports/tables/tables';

const TERMINAL_COLUMNS = ['at', 'after', 'dataset', 'summary', 'impact'];

function tellAround(
  { summary, gaps }: { summary: string; gaps: Gap[] },
  listed: number,
  matched: number,
): void {
  tell(summary);
  tellListed(listed, matched, '. See --limit.');
  tellGaps(gaps);
}

export function addChangesCommands(program: Command): void {
  addQuestion(
    program.command('changes'),
    { ...QUESTIONS.changes, argument: '[name]' },
    async (backend, input, format) => {
      const answer = await backend.ask('changes', input);
      const table = tableOf('changes', answer);
      await print(format, format === 'table' ? { ...table, columns: TERMINAL_COLUMNS } : table, answer);
      if (format !== 'json') tellAround(answer, answer.changes.length, answer.matched);
    },
  );

  addQuestion(
    program.command('diff'),
    { ...QUESTIONS.diff, argument: '<name>' },
    async (backend, input, format) => {
      const answer = await backend.ask('diff', input);
      await print(format, tableOf('diff', answer), answer);
      if (format !== 'json')
        tellAround(answer, answer.edges.length, answer.total.added + answer.total.removed);
    },
  );
}
