#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import packageJson from 'headwater/package.json' with { type: 'json' };
import { messageOf, Problem } from '@/lib/model/errors';
import { removeScratchFolders } from '@/lib/store/scratch-folder';
import { addCheckCommand } from './check/check-command';
import { addAccessCommands } from './commands/access-commands';
import { addAlertCommands } from './commands/alert-commands';
import { addAskCommand } from './commands/ask-command';
import { addBundleCommand } from './commands/bundle-command';
import { addCauseCommands } from './commands/cause-commands';
import { addChangesCommands } from './commands/changes-commands';
import { addDeclaredCommands } from './commands/declared-commands';
import { addDerivationCommand } from './commands/derivation-command';
import { addDoctorCommand } from './commands/doctor-command';
import { addExportCommand } from './commands/export-command';
import { addHealthCommands } from './commands/health-commands';
import { addImpactCommand } from './commands/impact-command';
import { addMcpCommand } from './commands/mcp-command';
import { addPiiCommand } from './commands/pii-command';
import { addQualityCommands } from './commands/quality-commands';
import { addQuestionCommands } from './commands/question-commands';
import { addReplayCommands } from './commands/replay-commands';
import { addRetentionCommands } from './commands/retention-commands';
import { addServerCommands } from './commands/server-commands';
import { addStitchingCommands } from './commands/stitching-commands';
import { addUnusedCommands } from './commands/unused-commands';
import { addWriteCommands } from './commands/write-commands';
import { addCommonOptions } from './common/options';
import { FAILED, tell } from './common/output';

function report(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : FAILED;
  tell(`headwater: ${messageOf(error)}`);
  if (error instanceof Problem && error.suggestions.length > 0)
    tell(['Did you mean:', ...error.suggestions].join('\n  '));
  return FAILED;
}

// A reader such as `head` may stop early.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? (process.exitCode ?? 0) : report(error)),
);

process.on('exit', removeScratchFolders);

const program = new Command('headwater')
  .description(packageJson.description)
  .version(packageJson.version)
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
addCommonOptions(program);

program.commandsGroup('Start here:');
addServerCommands(program);
addAskCommand(program);

program.commandsGroup('Ask about lineage:');
addQuestionCommands(program);
addImpactCommand(program);
addCheckCommand(program);
addCauseCommands(program);
addDerivationCommand(program);
addQualityCommands(program);
addChangesCommands(program);
addUnusedCommands(program);
addPiiCommand(program);
addExportCommand(program);
addMcpCommand(program);

program.commandsGroup('Bring lineage in:');
addWriteCommands(program);
addReplayCommands(program);
addDeclaredCommands(program);
addStitchingCommands(program);

program.commandsGroup('Administer:');
addDoctorCommand(program);
addHealthCommands(program);
addAlertCommands(program);
addAccessCommands(program);
addRetentionCommands(program);
addBundleCommand(program);

// Last, or every command's own `help` would inherit the heading.
program.commandsGroup('Start here:').helpCommand(true);

const exitCode = await program.parseAsync().then(() => process.exitCode ?? 0, report);
// Next and the warehouse driver keep timers, so the process is ended once its output is out.
process.stdout.write('', () => process.stderr.write('', () => process.exit(exitCode)));
