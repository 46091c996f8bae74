import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, tell } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import type { DECLARED_OPERATIONS } from '@/lib/answers/shapes/declared';
import { OPERATIONS } from '@/lib/answers/shapes/operations';
import { parseInput, QUESTIONS } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';
import { tableOf } from '@/lib/server/exports/tables/tables';
import { addList } from './list-command';

function pairOf(text: string): { source: string; target?: string } {
  const [source, target, ...rest] = text.split('=');
  if (rest.length > 0 || target === '')
    throw new Problem('bad_input', `--column ${text} is not SOURCE=TARGET or SOURCE.`);
  return { source, target };
}

function addChange(
  declared: Command,
  verb: string,
  name: keyof typeof DECLARED_OPERATIONS,
  common: () => CommonOptions,
): void {
  const { about, input } = OPERATIONS[name];
  const fields: Record<string, { description?: string }> = input.shape;
  const given = ['name', 'source', 'target'].filter((field) => field in fields);
  const command = addInputOptions(declared.command(verb), input, ...given, 'columns').description(about);
  for (const field of given) command.argument(`<${field}>`, fields[field].description);
  if ('columns' in fields) {
    const append = (each: string, earlier: string[] = []): string[] => [...earlier, each];
    command.option(
      '--column <source=target>',
      'A column that flows to another; alone, one that is read or picks rows. May be repeated',
      append,
    );
  }
  command.action(() => {
    const { column, ...options } = command.opts<{ column?: string[] }>();
    const named = Object.fromEntries(given.map((field, place) => [field, command.args[place]]));
    const checked = parseInput(input, {
      ...options,
      ...named,
      ...(column && { columns: column.map(pairOf) }),
    });
    // Only a new declaration may make a store where there is none.
    return withBackend(common(), name === 'declare' ? 'write' : 'read', async (backend) => {
      const answer = await backend.operate(name, checked);
      await print(common().format, { columns: ['name', 'revision'], pages: [[answer]] }, answer);
      tell(answer.summary);
    });
  });
}

export function addDeclaredCommands(program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();
  const declared = program.command('declared').description('List, add, edit and withdraw declared lineage');

  addList(declared.command('list', { isDefault: true }), 'declarations');

  addQuestion(
    declared.command('show'),
    { ...QUESTIONS.declaration, argument: '<name>' },
    async (backend, input, format) => {
      const answer = await backend.ask('declaration', input);
      await print(format, tableOf('declaration', answer), answer);
      if (answer.declaration.pairs > input.offset + input.limit)
        tell(`It joins ${answer.declaration.pairs} pairs of datasets. --offset lists the rest.`);
      for (const { revision, at, action, by, reason } of answer.history)
        tell(`Revision ${revision}, ${at}: ${action}${by ? ` by ${by}` : ''}${reason ? `: ${reason}` : '.'}`);
    },
  );

  addChange(declared, 'add', 'declare', common);
  addChange(declared, 'edit', 'edit-declaration', common);
  addChange(declared, 'withdraw', 'withdraw-declaration', common);
  addChange(declared, 'undo', 'undo-declaration', common);
}
