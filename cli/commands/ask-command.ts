import type { Command } from 'commander';
import { lent, withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { FAILED, print, tell, tellGaps } from '@/cli/common/output';
import type { DatasetDetails, ProcessDetails } from '@/lib/answers/shapes/details';
import type { Asked, Reading } from '@/lib/answers/shapes/english';
import { parseInput, QUESTIONS, type QuestionName } from '@/lib/answers/shapes/questions';
import { datasetTable, processTable } from '@/lib/server/exports/tables/details';

/** The command that prints each answer, and the parameter that is its argument. */
const COMMANDS: Partial<Record<QuestionName, { words: string; argument?: string }>> = {
  ...Object.fromEntries(
    ['trace', 'impact', 'cause', 'provenance', 'derivation', 'changes', 'diff', 'quality', 'missing'].map(
      (words) => [words, { words, argument: 'node' }],
    ),
  ),
  search: { words: 'search', argument: 'q' },
  failing: { words: 'quality' },
  unused: { words: 'unused' },
  coverage: { words: 'coverage' },
  pii: { words: 'pii list' },
  'pii-violations': { words: 'pii violations' },
  'pii-record': { words: 'pii record' },
  'pii-readers': { words: 'pii readers' },
  'pii-erasure': { words: 'pii erasure', argument: 'node' },
};

function commandFor({ question, input }: Reading, limit: string | undefined): string[] | undefined {
  const command = COMMANDS[question as QuestionName];
  if (!command) return undefined;
  const { [command.argument ?? '']: names = [], ...others } = input;
  const takesLimit = limit !== undefined && 'limit' in QUESTIONS[question as QuestionName].input.shape;
  const options = Object.entries({ ...others, ...(takesLimit && { limit }) });
  return [
    ...command.words.split(' '),
    ...options.map(([key, value]) => `--${key}=${value}`),
    '--',
    ...[names].flat(),
  ];
}

function tellReading({
  status,
  summary,
  reading,
  corrections,
  choices,
  more_choices,
  examples,
}: Asked): void {
  for (const { typed, read } of corrections) tell(`Took "${typed}" for ${read}.`);
  if (reading) return tell(`Read as: ${reading.said}.`);
  const offered = [
    ...choices.map(({ q }) => q),
    ...(more_choices ? ['and more: add the table or schema'] : []),
  ];
  tell([summary, ...(status === 'declined' && offered.length > 0 ? ['Did you mean:'] : [])].join(' '));
  if (offered.length > 0) tell(offered.map((line) => `  ${line}`).join('\n'));
  else if (examples.length > 0) tell(['Questions that it can answer:', ...examples].join('\n  '));
}

/** The details of a dataset or job have no command of their own. */
async function printDetails({ reading, answer, summary }: Asked, { format }: CommonOptions): Promise<void> {
  const details = answer as DatasetDetails | ProcessDetails;
  if (reading?.question === 'dataset')
    await print(format, datasetTable(details as DatasetDetails, reading.part));
  if (reading?.question === 'process')
    await print(format, processTable(details as ProcessDetails, reading.part));
  tell(summary);
  tellGaps(details.gaps);
}

export function addAskCommand(program: Command): void {
  const { about, input: shape } = QUESTIONS.ask;
  addInputOptions(program.command('ask'), shape, 'q', 'answer', 'limit')
    .description(about)
    .argument('<question...>', shape.shape.q.description)
    .option('--limit <value>', 'List at most this many (default: as the answer does; 100 as JSON)')
    .action((words: string[], options: { limit?: string }) => {
      const common = program.opts<CommonOptions>();
      const input = parseInput(shape, { ...options, q: words.join(' ') });
      return withBackend(common, 'read', async (backend) => {
        const isJson = common.format === 'json';
        const asked = await backend.ask('ask', { ...input, answer: isJson });
        if (isJson) await print('json', { columns: [], pages: [] }, asked);
        if (!isJson || !asked.reading) tellReading(asked);
        if (!asked.reading) process.exitCode = FAILED;
        if (isJson || !asked.reading) return;
        const command = commandFor(asked.reading, options.limit);
        if (!command) return printDetails(await backend.ask('ask', input), common);
        await lent.run(backend, () =>
          program.parseAsync([`--format=${common.format}`, ...command], { from: 'user' }),
        );
      });
    });
}
