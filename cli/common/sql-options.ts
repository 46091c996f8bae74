import type { Command } from 'commander';
import { parseInput } from '@/lib/answers/shapes/questions';
import { defaultsOf, sqlFlags, type SqlDefaults, type SqlFlags } from '@/lib/sources/sql/defaults';

export type { SqlFlags };

export function withSqlOptions(command: Command): Command {
  const { shape } = sqlFlags;
  const append = (each: string, earlier: string[] = []): string[] => [...earlier, each];
  return command
    .option('--catalog <name>', shape.catalog.description)
    .option('--schema <name>', shape.schema.description)
    .option('--var <name=value>', shape.var.description ?? '', append);
}

export function sqlDefaultsOf(flags: SqlFlags): SqlDefaults {
  return defaultsOf(parseInput(sqlFlags, { catalog: flags.catalog, schema: flags.schema, var: flags.var }));
}
