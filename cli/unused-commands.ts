import type { Command } from 'commander';
import { addList } from './list-command';
import type { CommonOptions } from './options';

export function addUnusedCommands(program: Command): void {
  addList(program.command('unused'), 'unused', () => program.opts<CommonOptions>());
}
