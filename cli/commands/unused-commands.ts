import type { Command } from 'commander';
import { addList } from './list-command';

export function addUnusedCommands(program: Command): void {
  addList(program.command('unused'), 'unused');
}
