import type { Command } from 'commander';
import type { CommonOptions } from '@/cli/common/options';
import { addList } from './list-command';

export function addUnusedCommands(program: Command): void {
  addList(program.command('unused'), 'unused', () => program.opts<CommonOptions>());
}
