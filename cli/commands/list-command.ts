import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, tell, tellGaps, tellListed } from '@/cli/common/output';
import { parseInput, QUESTIONS } from '@/lib/answers/shapes/questions';
import type { STEWARD_QUESTIONS } from '@/lib/answers/shapes/stewards';
import type { STITCHING_QUESTIONS } from '@/lib/answers/shapes/stitching';
import { tableOf } from '@/lib/server/exports/tables/tables';

type Listed = keyof typeof STEWARD_QUESTIONS | keyof typeof STITCHING_QUESTIONS | 'coverage' | 'unused';

/** Makes a command of a question whose answer is a paged list with a summary. */
export function addList(command: Command, question: Listed, common: () => CommonOptions): void {
  const { about, input: shape } = QUESTIONS[question];
  addInputOptions(command, shape)
    .description(about)
    .action((options: object) => {
      const input = parseInput(shape, options);
      return withBackend(common(), 'read', async (backend) => {
        const answer = await backend.ask(question, input);
        await print(common().format, tableOf(question, answer), answer);
        if (common().format === 'json') return;
        tell(answer.summary);
        const { offset, limit = Infinity } = input;
        const listed = Math.max(0, Math.min(limit, answer.matched - offset));
        tellListed(listed, answer.matched);
        tellGaps(answer.gaps);
      });
    });
}
