import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { FOUND_SOMETHING, print, tell, tellGaps } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import { HEALTH_OPERATIONS, type Measure, type Status } from '@/lib/answers/shapes/health';
import { parseInput, QUESTIONS } from '@/lib/answers/shapes/questions';
import { formatAmount } from '@/lib/model/units';
import type { Cells, Table } from '@/lib/server/exports/tabular';
import { addList } from './list-command';

function rowOf({ label, value, source_lag, unit, target, bound, met, detail }: Measure): Cells {
  const ofSource = typeof source_lag === 'number' ? ` (source: ${formatAmount(source_lag, unit)})` : '';
  return {
    measure: label,
    value: value === null ? null : formatAmount(value, unit) + ofSource,
    target: `${bound.replace('_', ' ')} ${formatAmount(target, unit)}`,
    state: met === null ? 'unknown' : met ? 'met' : 'MISSED',
    detail,
  };
}

function statusTable({ measures }: Status): Table {
  return { columns: ['measure', 'value', 'target', 'state', 'detail'], pages: [measures.map(rowOf)] };
}

function addStatusCommand(program: Command): void {
  const { about, input: shape } = HEALTH_OPERATIONS.status;
  addInputOptions(program.command('status'), shape)
    .description(about)
    .option('--check', 'Exit with 1 if a target is missed or a source is failing')
    .action(({ check, ...options }: { check?: boolean }) => {
      const common = program.opts<CommonOptions>();
      const input = parseInput(shape, options);
      return withBackend(common, 'read', async (backend) => {
        const answer = await backend.operate('status', input);
        if (check && answer.state === 'attention') process.exitCode = FOUND_SOMETHING;
        await print(common.format, statusTable(answer), answer);
        if (common.format === 'json') return;
        tell(answer.summary);
        for (const { kind, at, count, message } of answer.errors)
          tell(`Failed (${kind}, ${count === 1 ? 'at' : `${count} times, last at`} ${at}): ${message}`);
        tellGaps(answer.gaps);
      });
    });
}

function addMissingCommand(program: Command): void {
  addQuestion(
    program.command('missing'),
    { ...QUESTIONS.missing, argument: '<table>' },
    async (backend, input, format) => {
      const answer = await backend.ask('missing', input);
      // Sentences do not fit a terminal's table.
      const parts = answer.reasons.flatMap(({ kind, ...texts }) =>
        Object.entries(texts).map(([part, text], at) => ({ reason: at === 0 ? kind : '', part, text })),
      );
      const inParts = { columns: ['reason', 'part', 'text'], pages: [parts] };
      const inRows = { columns: ['kind', 'cause', 'evidence', 'fix'], pages: [answer.reasons] };
      await print(format, format === 'table' ? inParts : inRows, answer);
      if (format === 'json') return;
      tell(answer.summary);
      if (answer.columns.length > 0) tell(`Without a source: ${answer.columns.join(', ')}`);
      tellGaps(answer.gaps);
    },
  );
}

export function addHealthCommands(program: Command): void {
  addStatusCommand(program);
  addList(program.command('coverage'), 'coverage');
  addMissingCommand(program);
}
