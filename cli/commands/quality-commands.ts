import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, tell, tellGaps, tellListed } from '@/cli/common/output';
import { failingSummary } from '@/lib/answers/narrowed-summary';
import { parseInput, QUESTIONS } from '@/lib/answers/shapes/questions';
import { tableOf } from '@/lib/server/exports/tables/tables';

const TERMINAL_COLUMNS = ['status', 'name', 'datasets_below', 'consumers_below', 'since', 'reason'];

function showRanking(common: CommonOptions, options: object): Promise<void> {
  const input = parseInput(QUESTIONS.failing.input, options);
  return withBackend(common, 'read', async (backend) => {
    const answer = await backend.ask('failing', input);
    const table = tableOf('failing', answer);
    await print(
      common.format,
      common.format === 'table' ? { ...table, columns: TERMINAL_COLUMNS } : table,
      answer,
    );
    if (common.format === 'json') return;
    const { datasets, matched, processes, total_processes, gaps } = answer;
    tell(failingSummary(answer, input));
    tellListed(datasets.length, matched);
    const more = total_processes > processes.length ? ', and more' : '';
    if (processes.length > 0)
      tell(`Latest run failed: ${processes.map(({ label }) => label).join(', ')}${more}`);
    tellGaps(gaps);
  });
}

function showHistory(common: CommonOptions, options: object): Promise<void> {
  const input = parseInput(QUESTIONS.quality.input, options);
  return withBackend(common, 'read', async (backend) => {
    const answer = await backend.ask('quality', input);
    await print(common.format, tableOf('quality', answer), answer);
    if (common.format === 'json') return;
    const { summary, last_written, rhythm, gaps } = answer;
    tell(summary);
    if (last_written)
      tell(`Last written: ${last_written}${rhythm ? `; the next is late after ${rhythm.due}` : ''}`);
    tellGaps(gaps);
  });
}

export function addQualityCommands(program: Command): void {
  addInputOptions(program.command('quality'), QUESTIONS.failing.input)
    .description(
      'What is in trouble, ranked by how much depends on it; or the badge and troubles of one node',
    )
    .argument('[name]', `${QUESTIONS.quality.input.shape.node.description}; takes only --at and --limit`)
    .action((node: string | undefined, options: object) => {
      const common = program.opts<CommonOptions>();
      return node === undefined ? showRanking(common, options) : showHistory(common, { ...options, node });
    });
}
