#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import packageJson from 'headwater/package.json' with { type: 'json' };
import { messageOf, Problem } from '@/lib/model/errors';
import { removeScratchFolders } from '@/lib/store/scratch-folder';
import { addAccessCommands } from './access-commands';
import { addAskCommand } from './ask-command';
import { addBundleCommand } from './bundle-command';
import { addAlertCommands } from './alert-commands';
import { addCheckCommand } from './check-command';
import { addDeclaredCommands } from './declared-commands';
import { addDoctorCommand } from './doctor-command';
import { addExportCommand } from './export-command';
import { addHealthCommands } from './health-commands';
import { addImpactCommand } from './impact-command';
import { addMcpCommand } from './mcp-command';
import { addQualityCommands } from './quality-commands';
import { addChangesCommands } from './changes-commands';
import { addCauseCommands } from './cause-commands';
import { addDerivationCommand } from './derivation-command';
import { addUnusedCommands } from './unused-commands';
import { addCommonOptions } from './options';
import { FAILED, tell } from './output';
import { addPiiCommand } from './pii-command';
import { addQuestionCommands } from './question-commands';
import { addReplayCommands } from './replay-commands';
import { addRetentionCommands } from './retention-commands';
import { addServerCommands } from './server-commands';
import { addStitchingCommands } from './stitching-commands';
import { addWriteCommands } from './write-commands';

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
