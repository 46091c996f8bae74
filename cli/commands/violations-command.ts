import type { Command } from 'commander';
import { FOUND_SOMETHING, print, printPieces, tell, tellGaps, tellListed } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import { QUESTIONS } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';
import { BRIEF_COLUMNS, violationsTable } from '@/lib/server/exports/violations-export';

/** The other formats stream. */
const TERMINAL_ROWS = 1000;

export function addViolationsCommand(pii: Command): void {
  const question = QUESTIONS['pii-violations'];
  const about = `${question.about}. Exits 1 if there is a violation`;
  addQuestion(pii.command('violations'), { ...question, about }, async (backend, input, format) => {
    const limit = format === 'table' ? (input.limit ?? TERMINAL_ROWS) : 0;
    const { policies, violations, matched, summary, gaps } = await backend.ask('pii-violations', {
      ...input,
      limit,
    });
    if (policies.length === 0) throw new Problem('bad_input', summary);
    const asked = policies.filter(({ name }) => name === (input.policy ?? name));
    if (asked.some(({ total }) => total.violation > 0)) process.exitCode = FOUND_SOMETHING;
    if (format === 'table') {
      await print(format, {
        ...violationsTable([violations]),
        columns: [...BRIEF_COLUMNS, 'exception_expires', 'path'],
      });
      tellListed(violations.length, matched, '. --format csv gives them all.');
    } else await printPieces(backend.export('pii-violations', input, format));
    if (format !== 'table' && format !== 'csv') return;
    tell(summary);
    tellGaps(gaps);
  });
}
