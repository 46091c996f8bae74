import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import type { CommonOptions } from '@/cli/common/options';
import { print, printPieces, tell, tellGaps, type Format } from '@/cli/common/output';
import { sqlDefaultsOf, withSqlOptions, type SqlFlags } from '@/cli/common/sql-options';
import { CHECK, type Check } from '@/lib/answers/shapes/check';
import { Problem } from '@/lib/model/errors';
import { ACKNOWLEDGED_FILE, readAcknowledgements, readCheckedFiles } from './check-files';

interface CheckOptions extends SqlFlags {
  acknowledged?: string;
  appUrl?: string;
  allowUnchecked?: boolean;
  policies?: string;
  showPersonal?: boolean;
}

const EXIT_CODES: Record<Check['verdict'], number> = { pass: 0, fail: 1, incomplete: 2 };

/** Without any password or query, which must not reach a comment. */
function linkBase(address: string): string {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Problem(
      'bad_input',
      `--app-url must be an address such as https://headwater.example.com, not "${address}".`,
    );
  return url.origin + url.pathname.replace(/\/+$/, '');
}

async function policyText(file: string | undefined, url: string | undefined): Promise<string | undefined> {
  if (file === undefined) return undefined;
  if (url !== undefined)
    throw new Problem('bad_input', '--policies does not go with --url: a server checks by its own policies.');
  return (await import('@/lib/model/policy-file')).readPolicyFile(file).text;
}

async function report(
  answer: Check,
  format: Format,
  file: string,
  appUrl: string | undefined,
  showsPersonal?: boolean,
): Promise<void> {
  // Only now, so that no other command waits for the YAML library to load.
  const [{ asComment }, { asTerminalText, checkTable }, { entriesText }] = await Promise.all([
    import('./check-markdown'),
    import('./check-terminal'),
    import('./check-wording'),
  ]);
  if (format === 'markdown') await printPieces([asComment(answer, file, appUrl, showsPersonal)]);
  else if (format === 'table') await printPieces(asTerminalText(answer));
  else await print(format, checkTable(answer), answer);

  if (format === 'table' || format === 'csv') {
    for (const { summary } of answer.impact) tell(summary);
    tellGaps([...answer.gaps, ...(answer.policies?.gaps ?? [])]);
    for (const { name, change, message } of answer.stale_acknowledgements)
      tell(`Stale acknowledgement of ${name} (${change}): ${message}`);
    const open = answer.findings.filter(({ acknowledged }) => acknowledged === null);
    if (open.length > 0)
      tell(`To go ahead anyway, add to ${file}, with a reason:\n${entriesText(open).trimEnd()}`);
  }
  tell(answer.summary);
}

export function addCheckCommand(program: Command): void {
  withSqlOptions(program.command('check'))
    .description(CHECK.about)
    .argument('<paths...>', 'The changed SQL files, a dbt manifest, or folders of them')
    .option(
      '--acknowledged <file>',
      `Findings that may go ahead (default: ${ACKNOWLEDGED_FILE}, if it exists)`,
    )
    .option('--app-url <address>', 'Where links in Markdown lead (default: --url)')
    .option('--policies <file>', 'Check by these policies, not those of HEADWATER_POLICIES; not with --url')
    .option('--show-personal', 'Let Markdown say which columns would hold which classes')
    .option('--allow-unchecked', 'Exit 0, not 2, where some SQL could not be checked and the rest passes')
    .action(async (paths: string[], options: CheckOptions) => {
      const common = program.opts<CommonOptions>();
      const appUrl = options.appUrl === undefined ? undefined : linkBase(options.appUrl);
      const input = {
        ...sqlDefaultsOf(options),
        acknowledged: await readAcknowledgements(options.acknowledged),
        policies: await policyText(options.policies, common.url),
        ...(await readCheckedFiles(paths)),
      };
      await withBackend(common, 'read', async (backend) => {
        const answer = await backend.check(input);
        const isAllowed = answer.verdict === 'incomplete' && options.allowUnchecked;
        // Before any output, since a reader that stops early ends the process.
        process.exitCode = isAllowed ? 0 : EXIT_CODES[answer.verdict];
        const file = options.acknowledged ?? ACKNOWLEDGED_FILE;
        await report(
          answer,
          common.format,
          file,
          appUrl ?? (common.url && linkBase(common.url)),
          options.showPersonal,
        );
      });
    });
}
