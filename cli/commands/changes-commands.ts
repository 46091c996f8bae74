import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, tell, tellGaps, tellListed } from '@/cli/common/output';
import type { Gap } from '@/lib/answers/shapes/common';
import { parseInput, QUESTIONS } from '@/lib/answers/shapes/questions';
import { tableOf } from '@/lib/server/exports/tables/tables';

const TERMINAL_COLUMNS = ['at', 'after', 'dataset', 'summary', 'impact'];

function tellAround(
  { summary, gaps }: { summary: string; gaps: Gap[] },
  listed: number,
  matched: number,
): void {
  tell(summary);
  tellListed(listed, matched, '. See --limit and --offset.');
  tellGaps(gaps);
}

export function addChangesCommands(program: Command): void {
  const { changes, diff } = QUESTIONS;

  addInputOptions(program.command('changes'), changes.input, 'node')
    .description(changes.about)
    .argument('[name]', changes.input.shape.node.description)
    .action((node: string | undefined, options: object) => {
      const common = program.opts<CommonOptions>();
      const input = parseInput(changes.input, { ...options, node });
      return withBackend(common, 'read', async (backend) => {
        const answer = await backend.ask('changes', input);
        const table = tableOf('changes', answer);
        await print(
          common.format,
          common.format === 'table' ? { ...table, columns: TERMINAL_COLUMNS } : table,
          answer,
        );
        if (common.format !== 'json') tellAround(answer, answer.changes.length, answer.matched);
      });
    });

  addInputOptions(program.command('diff'), diff.input, 'node')
    .description(diff.about)
    .argument('<name>', diff.input.shape.node.description)
    .action((node: string, options: object) => {
      const common = program.opts<CommonOptions>();
      const input = parseInput(diff.input, { ...options, node });
      return withBackend(common, 'read', async (backend) => {
        const answer = await backend.ask('diff', input);
        await print(common.format, tableOf('diff', answer), answer);
        if (common.format !== 'json')
          tellAround(answer, answer.edges.length, answer.total.added + answer.total.removed);
      });
    });
}
