import type { Command } from 'commander';
import { print, tell, tellGaps, tellListed } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import { unusedSummary } from '@/lib/answers/narrowed-summary';
import { QUESTIONS } from '@/lib/answers/shapes/questions';
import type { STEWARD_QUESTIONS } from '@/lib/answers/shapes/stewards';
import type { STITCHING_QUESTIONS } from '@/lib/answers/shapes/stitching';
import { tableOf } from '@/lib/server/exports/tables/tables';

type Listed =
  keyof typeof STEWARD_QUESTIONS | keyof typeof STITCHING_QUESTIONS | 'coverage' | 'declarations' | 'unused';

/** Makes a command of a question whose answer is a paged list with a summary. */
export function addList(command: Command, question: Listed): void {
  addQuestion(command, QUESTIONS[question], async (backend, input, format) => {
    const answer = await backend.ask(question, input);
    await print(format, tableOf(question, answer), answer);
    if (format === 'json') return;
    tell('unused' in answer && 'level' in input ? unusedSummary(answer, input) : answer.summary);
    const { offset, limit = Infinity } = input;
    const listed = Math.max(0, Math.min(limit, answer.matched - offset));
    tellListed(listed, answer.matched);
    tellGaps(answer.gaps);
  });
}
