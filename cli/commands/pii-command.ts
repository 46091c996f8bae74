import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, printPieces, tell, tellGaps, tellListed } from '@/cli/common/output';
import { piiSummary } from '@/lib/answers/narrowed-summary';
import type { Pii, PiiInput } from '@/lib/answers/shapes/personal';
import { parseInput, QUESTIONS } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';
import { piiTable } from '@/lib/server/exports/pii-export';
import { addEvidenceCommands } from './evidence-commands';
import { addStewardCommands } from './steward-commands';
import { addViolationsCommand } from './violations-command';

/** A terminal is no place for more, and the other formats stream. */
const TERMINAL_ROWS = 1000;
const TERMINAL_COLUMNS = ['status', 'dataset', 'column', 'classes', 'path'];

function tellAround(answer: Pii, input: PiiInput): void {
  const { coverage, gaps } = answer;
  tell(piiSummary(answer, input));
  const starts = Object.entries(coverage).map(([kind, since]) => `${kind} ${since?.slice(0, 10) ?? 'none'}`);
  tell(`Evidence starts: ${starts.join(', ')}.`);
  tellGaps(gaps);
}

export function addPiiCommand(program: Command): void {
  const { about, input: shape } = QUESTIONS.pii;
  const pii = program.command('pii').description(about);
  addInputOptions(pii.command('list', { isDefault: true }), shape)
    .description('The findings, each with its path')
    // As the default, it is what gets a misspelt command.
    .allowExcessArguments()
    .action((options: object, { args }: Command) => {
      if (args.length > 0) {
        const names = pii.commands.map((command) => command.name()).join(', ');
        throw new Problem(
          'bad_input',
          `pii has no command "${args[0]}". It has ${names}. A dataset or column goes in --node.`,
        );
      }
      const common = program.opts<CommonOptions>();
      const input = parseInput(shape, options);
      return withBackend(common, 'read', async (backend) => {
        if (common.format === 'table') {
          const answer = await backend.ask('pii', { ...input, limit: input.limit ?? TERMINAL_ROWS });
          await print('table', {
            ...piiTable({ head: answer, pages: [answer.findings] }),
            columns: TERMINAL_COLUMNS,
          });
          const listed = answer.findings.length + answer.consumers.length;
          const all = answer.matched.findings + answer.matched.consumers;
          tellListed(listed, all, '. --format csv gives them all.');
          return tellAround(answer, input);
        }
        await printPieces(backend.export('pii', input, common.format));
        // CSV has no place for the gaps.
        if (common.format === 'csv') tellAround(await backend.ask('pii', { ...input, limit: 0 }), input);
      });
    });
  addStewardCommands(pii, program);
  addViolationsCommand(pii);
  addEvidenceCommands(pii);
}
