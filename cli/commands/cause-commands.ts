import type { Command } from 'commander';
import { print, tell, tellGaps, tellListed } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import type { Cause, Rerun } from '@/lib/answers/shapes/cause';
import { QUESTIONS } from '@/lib/answers/shapes/questions';
import { tableOf } from '@/lib/server/exports/tables/tables';

const TERMINAL_COLUMNS = {
  cause: ['rank', 'began', 'standing', 'connection', 'symptom_of', 'dataset', 'summary'],
  provenance: ['depth', 'dataset', 'label', 'written', 'run', 'state'],
};

function lineOf({ step, process, writes, total_writes, cycle }: Rerun): string {
  const names =
    writes.map(({ name }) => name).join(', ') + (total_writes > writes.length ? ', and more' : '');
  return `  ${step}. ${process?.label ?? 'No job is on record'}: ${names}${cycle ? ' (on a cycle)' : ''}`;
}

function tellWhatToRun({ fixed, run_again: runs, suspects, total }: Cause): void {
  tellListed(suspects.length, total.suspects);
  if (!fixed) return;
  if (total.runs === 0) return tell(`After fixing ${fixed.name}, no run is needed.`);
  const more = runs.length < total.runs ? [`  and ${total.runs - runs.length} more (raise --limit)`] : [];
  tell([`After fixing ${fixed.name}, run in order:`, ...runs.map(lineOf), ...more].join('\n'));
}

export function addCauseCommands(program: Command): void {
  for (const name of ['cause', 'provenance'] as const) {
    addQuestion(
      program.command(name),
      { ...QUESTIONS[name], argument: '<name>' },
      async (backend, input, format) => {
        const answer = await backend.ask(name, input);
        const table = tableOf(name, answer);
        const columns = format === 'table' ? TERMINAL_COLUMNS[name] : table.columns;
        await print(format, { ...table, columns }, answer);
        if (format === 'json') return;
        tell(answer.summary);
        if ('suspects' in answer) tellWhatToRun(answer);
        else tellListed(answer.datasets.length, answer.total);
        tellGaps(answer.gaps);
      },
    );
  }
}
