import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, tell } from '@/cli/common/output';
import { parseInput } from '@/lib/answers/shapes/questions';
import { previewRow, STITCHING_OPERATIONS } from '@/lib/answers/shapes/stitching';
import { Problem } from '@/lib/model/errors';
import { splitRename } from '@/lib/model/stitch';
import { addList } from './list-command';

type Common = () => CommonOptions;

function renamesOf(pairs: string[]): object[] {
  return pairs.map((pair) => {
    const rename = splitRename(pair);
    if (!rename) throw new Problem('bad_input', `--rename takes OLD=NEW, and "${pair}" is not that.`);
    return rename;
  });
}

/** `fields` are those of the input that are the command's arguments. */
function addChange(
  command: Command,
  name: keyof typeof STITCHING_OPERATIONS,
  fields: string[],
  common: Common,
): void {
  const { about, input: shape } = STITCHING_OPERATIONS[name];
  const described: Record<string, { description?: string; isOptional(): boolean }> = shape.shape;
  addInputOptions(command, shape, ...fields, 'renames').description(about);
  for (const field of fields)
    command.argument(
      described[field].isOptional() ? `[${field}]` : `<${field}>`,
      described[field].description,
    );
  if ('renames' in described)
    command.option(
      '--rename <pairs...>',
      'Columns that go by other names, as OLD=NEW; in a rule also TABLE.OLD=NEW',
    );
  command.action(() => {
    const { rename, ...options } = command.opts<{ rename?: string[] }>();
    const named = Object.fromEntries(fields.map((field, place) => [field, command.args[place]]));
    const input = parseInput(shape, { ...options, ...named, ...(rename && { renames: renamesOf(rename) }) });
    // Not 'write', which would make a store where there is none.
    return withBackend(common(), 'read', async (backend) => {
      const answer = await backend.operate(name, input);
      const [names, warnings] = 'names' in answer ? [answer.names, answer.warnings] : [[], []];
      if (common().format === 'json' || names.length > 0)
        await print(common().format, { columns: Object.keys(previewRow.shape), pages: [names] }, answer);
      if (common().format !== 'json') tell([answer.summary, ...warnings].join('\n'));
    });
  });
}

export function addStitchingCommands(program: Command): void {
  const common: Common = () => program.opts<CommonOptions>();
  addList(program.command('loose-ends'), 'loose-ends');
  const stitch = program
    .command('stitch')
    .description('Join the names that other systems have for one dataset');
  addList(stitch.command('matches'), 'matches');
  addChange(stitch.command('merge'), 'merge', ['name', 'dataset'], common);
  addChange(stitch.command('undo'), 'unmerge', ['name'], common);
  addChange(stitch.command('dismiss'), 'dismiss', ['name', 'dataset'], common);
  addChange(stitch.command('preview'), 'preview-rule', ['prefix', 'target'], common);
  addChange(stitch.command('rule'), 'add-rule', ['prefix', 'target'], common);
  addChange(stitch.command('withdraw'), 'withdraw-rule', ['prefix'], common);
  addList(stitch.command('history'), 'stitches');
}
