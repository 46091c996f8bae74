import { Option, type Command } from 'commander';
import { z } from 'zod';
import type { StoreChoice } from './connect';
import { FORMATS, type Format } from './output';

export interface CommonOptions extends StoreChoice {
  format: Format;
}

/** An option for each field of a question's input, but those that are the command's arguments. */
export function addInputOptions(command: Command, input: z.ZodObject, ...skipped: string[]): Command {
  for (const [name, field] of Object.entries<z.ZodType>(input.shape)) {
    if (skipped.includes(name)) continue;
    const byDefault = z.safeParse(field, undefined).data;
    const value = Array.isArray(byDefault)
      ? ' <values...>'
      : typeof byDefault === 'boolean'
        ? ''
        : ' <value>';
    const shownDefault = String(byDefault || '');
    command.addOption(
      new Option(`--${name}${value}`, `${field.description}${shownDefault && ` (default: ${shownDefault})`}`),
    );
  }
  return command;
}

/** The options that every command takes, before or after its name. */
export function addCommonOptions(program: Command): Command {
  return program
    .option('--data <folder>', 'The embedded store (default: .headwater)')
    .addOption(
      new Option('--url <address>', 'Ask this server instead, with the token in HEADWATER_TOKEN').conflicts(
        'data',
      ),
    )
    .addOption(new Option('--format <format>', 'How results are printed').choices(FORMATS).default('table'));
}
