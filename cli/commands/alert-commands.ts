import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { FOUND_SOMETHING, print, tell, tellGaps, tellListed } from '@/cli/common/output';
import type { ShownAlert, ShownWebhook } from '@/lib/answers/shapes/alerts';
import { OPERATIONS } from '@/lib/answers/shapes/operations';
import { parseInput } from '@/lib/answers/shapes/questions';
import type { Table } from '@/lib/server/exports/tabular';

function alertsTable(alerts: ShownAlert[]): Table {
  const rows = alerts.map(({ id, state, severity, kind, began, grouped, affected, summary }) => {
    return { id, state, severity, kind, began, grouped: grouped.total, affected: affected.total, summary };
  });
  return {
    columns: ['id', 'state', 'severity', 'kind', 'began', 'grouped', 'affected', 'summary'],
    pages: [rows],
  };
}

function tellOfWebhooks(webhooks: ShownWebhook[]): void {
  if (webhooks.length === 0) tell('No webhook is set, so nothing is sent.');
  for (const { name, error, waiting, next_try } of webhooks)
    if (error)
      tell(
        `Webhook ${name}: ${error}${waiting > 0 ? ` ${waiting} waiting; the next try is at ${next_try}.` : ''}`,
      );
}

export function addAlertCommands(program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();
  const { alerts: list, silence, unsilence, 'check-alerts': check, 'test-webhook': test } = OPERATIONS;
  const alerts = program.command('alerts').description('List and silence alerts, and test their webhooks');

  /** Not 'write', which would make a store where there is none. */
  function perform(name: 'silence' | 'unsilence' | 'check-alerts', options: object): Promise<void> {
    const input = parseInput(OPERATIONS[name].input, options);
    return withBackend(common(), 'read', async (backend) => {
      const answer = await backend.operate(name, input);
      if (common().format === 'json') await print('json', { columns: [], pages: [] }, answer);
      else tell(answer.summary);
    });
  }

  addInputOptions(alerts.command('list', { isDefault: true }), list.input)
    .description(list.about)
    .action((options: object) => {
      const input = parseInput(list.input, options);
      return withBackend(common(), 'read', async (backend) => {
        const answer = await backend.operate('alerts', input);
        await print(common().format, alertsTable(answer.alerts), answer);
        if (common().format === 'json') return;
        tell(answer.summary);
        tellListed(answer.alerts.length, answer.matched);
        tellGaps(answer.gaps);
        for (const { id, name, kind, until, by, reason } of answer.silences)
          tell(
            `Silence ${id}: ${name}${kind ? ` (${kind})` : ''} until ${until}, by ${by}${reason ? `: ${reason}` : ''}`,
          );
        if (answer.webhooks) tellOfWebhooks(answer.webhooks);
      });
    });

  alerts
    .command('check')
    .description(check.about)
    .action(() => perform('check-alerts', {}));

  addInputOptions(alerts.command('silence'), silence.input, 'name')
    .description(silence.about)
    .argument('<name>', silence.input.shape.name.description)
    .action((name: string, options: object) => perform('silence', { ...options, name }));

  alerts
    .command('unsilence')
    .description(unsilence.about)
    .argument('<silence>', unsilence.input.shape.silence.description)
    .action((wanted: string) => perform('unsilence', { silence: wanted }));

  alerts
    .command('test')
    .description(test.about)
    .argument('[webhook]', test.input.shape.name.description)
    .action((name: string | undefined) =>
      withBackend(common(), 'read', async (backend) => {
        const answer = await backend.operate('test-webhook', { name });
        const rows = answer.results.map(({ name: webhook, error }) => ({
          webhook,
          outcome: error ?? 'Taken.',
        }));
        await print(common().format, { columns: ['webhook', 'outcome'], pages: [rows] }, answer);
        if (answer.results.some(({ error }) => error !== null)) process.exitCode = FOUND_SOMETHING;
      }),
    );
}
