import { Option, type Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, tell } from '@/cli/common/output';
import { auditEntry, MAX_AUDIT_PAGE, type ListedEntry, type ListedToken } from '@/lib/answers/shapes/access';
import { OPERATIONS } from '@/lib/answers/shapes/operations';
import { parseInput } from '@/lib/answers/shapes/questions';
import type { Backend } from '@/lib/server/backend';
import type { Table } from '@/lib/server/exports/tabular';

const TOKEN_COLUMNS = ['id', 'name', 'state', 'roles', 'sees', 'expires_at', 'issued_by'];

function tokensTable(tokens: ListedToken[], columns = TOKEN_COLUMNS): Table {
  const rows = tokens.map((token) => ({
    ...token,
    roles: token.roles.join(' '),
    sees: token.sees.join(' '),
  }));
  return { columns, pages: [rows] };
}

async function* everyEntry(backend: Backend, search: object): AsyncIterable<ListedEntry[]> {
  let before: string | undefined;
  do {
    const { entries, next } = await backend.operate('audit', { ...search, limit: MAX_AUDIT_PAGE, before });
    yield entries;
    before = next ?? undefined;
  } while (before);
}

function addTokenCommands(token: Command, common: () => CommonOptions): void {
  const { tokens: list, 'issue-token': issue, 'revoke-token': revoke } = OPERATIONS;

  addInputOptions(token.command('issue'), issue.input, 'name')
    .description(issue.about)
    .argument('<name>', issue.input.shape.name.description)
    .action((name: string, options: object) => {
      const input = parseInput(issue.input, { ...options, name });
      return withBackend(common(), 'write', async (backend) => {
        const issued = await backend.operate('issue-token', input);
        const { format } = common();
        // Alone on its line, for `TOKEN=$(headwater token issue …)`.
        if (format === 'table') process.stdout.write(`${issued.token}\n`);
        else await print(format, tokensTable([issued], [...TOKEN_COLUMNS, 'token']), issued);
        tell(
          `Keep this token now: it is not shown again. Its id is ${issued.id}; it expires ${issued.expires_at}.`,
        );
      });
    });

  token
    .command('list')
    .description(list.about)
    .action(() =>
      withBackend(common(), 'read', async (backend) => {
        const answer = await backend.operate('tokens', {});
        await print(common().format, tokensTable(answer.tokens), answer);
        if (answer.tokens.length === 0) tell('No token has been issued.');
      }),
    );

  token
    .command('revoke')
    .description(revoke.about)
    .argument('<id>', revoke.input.shape.id.description)
    .action((id: string) => {
      const input = parseInput(revoke.input, { id });
      // Not 'write', which would make a store where there is none.
      return withBackend(common(), 'read', async (backend) => {
        const revoked = await backend.operate('revoke-token', input);
        await print(common().format, tokensTable([revoked]), revoked);
      });
    });
}

export function addAccessCommands(program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();

  addTokenCommands(
    program.command('token').description('Issue, list and revoke tokens for machines'),
    common,
  );

  addInputOptions(program.command('audit'), OPERATIONS.audit.input, 'before')
    .description(OPERATIONS.audit.about)
    .addOption(new Option('--all', 'Every entry that matches').conflicts('limit'))
    .action(({ all, ...options }: { all?: boolean }) => {
      const input = parseInput(OPERATIONS.audit.input, options);
      const columns = Object.keys(auditEntry.shape);
      return withBackend(common(), 'read', async (backend) => {
        if (all) return print(common().format, { columns, pages: everyEntry(backend, input) });
        const { entries, next } = await backend.operate('audit', input);
        await print(common().format, { columns, pages: [entries] });
        if (next) tell('There are older entries: raise --limit, or add --all.');
        if (entries.length === 0) tell('No entry matches.');
      });
    });
}
