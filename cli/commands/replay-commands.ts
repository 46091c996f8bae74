import { setTimeout as sleep } from 'node:timers/promises';
import { Argument, type Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { type Format, print, tell } from '@/cli/common/output';
import { parseInput } from '@/lib/answers/shapes/questions';
import { REPLAY_OPERATIONS, UNREAD_KINDS, type Replay, type UnreadKind } from '@/lib/answers/shapes/replay';
import { Problem } from '@/lib/model/errors';
import type { Backend } from '@/lib/server/backend';
import type { Cells } from '@/lib/server/exports/tabular';
import type { SyncReport } from '@/lib/sync/poll/sync';

const [FIRST_LOOK, LOOK_EVERY] = [100, 2000];

export async function printSyncReport(format: Format, report: SyncReport): Promise<void> {
  const { gaps, ...counts } = report;
  await print(format, { columns: Object.keys(counts), pages: [[counts]] }, report);
  for (const gap of gaps) tell(`Gap: ${gap}`);
}

/** Tells each step of a replay until it ends, wherever it runs. */
export async function follow(backend: Backend, started: { replay: Replay }): Promise<Replay> {
  let { replay } = started;
  tell(replay.summary);
  for (let wait = FIRST_LOOK; replay.state === 'running'; wait = Math.min(2 * wait, LOOK_EVERY)) {
    await sleep(wait);
    const { replay: latest } = await backend.operate('replay', {});
    if (latest?.id !== replay.id)
      throw new Problem('unavailable', 'Another replay has taken the place of this one.');
    if (latest.summary !== replay.summary) tell(latest.summary);
    replay = latest;
  }
  if (replay.state === 'done') return replay;
  throw new Problem('unavailable', replay.error ?? 'What it had read stays in the store.');
}

const printRows = (format: Format, columns: string[], rows: object[], whole: object): Promise<void> =>
  print(format, { columns, pages: [rows as Cells[]] }, whole);

function addReplay(replay: Command, common: () => CommonOptions): void {
  const show = async (answer: { replay: Replay | null }): Promise<void> => {
    const columns = ['state', 'from', 'to', 'progress', 'updated_at', 'error'];
    await printRows(common().format, columns, answer.replay ? [answer.replay] : [], answer);
    tell(answer.replay?.summary ?? 'No replay has been started.');
  };
  for (const [name, operation] of [
    ['status', 'replay'],
    ['cancel', 'cancel-replay'],
  ] as const) {
    replay
      .command(name)
      .description(REPLAY_OPERATIONS[operation].about)
      .action(() =>
        withBackend(common(), 'read', async (backend) => show(await backend.operate(operation, {}))),
      );
  }
  replay
    .command('resume')
    .description(REPLAY_OPERATIONS['resume-replay'].about)
    .action(() =>
      withBackend(common(), 'read', async (backend) => {
        const { report } = await follow(backend, await backend.operate('resume-replay', {}));
        await printSyncReport(common().format, report);
      }),
    );
}

function addUnread(unread: Command, common: () => CommonOptions): void {
  const columns = {
    events: ['id', 'kept_at', 'origin', 'sender', 'reason'],
    statements: ['id', 'last_seen', 'target', 'times', 'statement_id', 'reason'],
  };
  for (const what of UNREAD_KINDS) {
    const { about, input } = REPLAY_OPERATIONS[`unread-${what}`];
    addInputOptions(unread.command(what), input)
      .description(about)
      .action((options: object) =>
        withBackend(common(), 'read', async (backend) => {
          const answer = await backend.operate(`unread-${what}`, parseInput(input, options));
          const rows = 'events' in answer ? answer.events : answer.statements;
          await printRows(common().format, columns[what], rows, answer);
          tell(`Listed ${rows.length} of ${answer.total} unread ${what}.`);
        }),
      );
  }

  const change = (name: 'retry' | 'discard', ids: string, about: string): Command =>
    unread
      .command(name)
      .description(REPLAY_OPERATIONS[`${name}-unread`].about)
      .addArgument(new Argument('<what>').choices(UNREAD_KINDS))
      .argument(ids, about)
      .action((what: UnreadKind, given: string[]) =>
        withBackend(common(), 'read', async (backend) => {
          const ids = given.join() === 'all' ? 'all' : given;
          const answer = await backend.operate(`${name}-unread`, { what, ...(given.length > 0 && { ids }) });
          const { summary, ...counts } = answer;
          await printRows(common().format, Object.keys(counts), [counts], answer);
          tell(summary);
        }),
      );
  change('retry', '[ids...]', 'Only these events');
  change('discard', '<ids...>', 'Which, or "all"');
}

export function addReplayCommands(program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();
  const { 'start-replay': start, reconciliation, 'sync-history': history } = REPLAY_OPERATIONS;

  addReplay(
    program.command('replay').description('Show, resume or cancel the replay that `sync --from` started'),
    common,
  );
  addUnread(program.command('unread').description('List, retry or discard what could not be read'), common);

  addInputOptions(program.command('reconcile'), start.input, 'only_missing')
    .description('Compare the system tables with what was taken, day by day, and read what is missing')
    .action((options: object) => {
      const input = parseInput(start.input, { ...options, only_missing: true });
      return withBackend(common(), 'write', async (backend) => {
        const { report } = await follow(backend, await backend.operate('start-replay', input));
        await printSyncReport(common().format, report);
      });
    });

  addInputOptions(program.command('reconciliation'), reconciliation.input)
    .description(reconciliation.about)
    .action((options: object) =>
      withBackend(common(), 'read', async (backend) => {
        const answer = await backend.operate('reconciliation', parseInput(reconciliation.input, options));
        const columns = ['day', 'state', 'source_rows', 'taken_rows', 'late_rows', 'checked_at'];
        await printRows(common().format, columns, answer.days, answer);
        tell(answer.summary);
      }),
    );

  addInputOptions(program.command('sync-history'), history.input)
    .description(history.about)
    .action((options: object) =>
      withBackend(common(), 'read', async (backend) => {
        const answer = await backend.operate('sync-history', parseInput(history.input, options));
        const columns = [
          'started_at',
          'kind',
          'outcome',
          'duration_ms',
          'rows',
          'new_edges',
          'warehouse_ms',
          'message',
        ];
        await printRows(common().format, columns, answer.work, answer);
        tell(`Listed ${answer.work.length} of ${answer.total}.`);
      }),
    );
}
