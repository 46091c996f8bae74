import { InvalidArgumentError, type Command } from 'commander';
import type { CommonOptions } from '@/cli/common/options';
import { FOUND_SOMETHING, print, printPieces, type Format } from '@/cli/common/output';
import type { Diagnosis } from '@/lib/doctor/doctor';
import { Problem } from '@/lib/model/errors';
import { storeSchema, type StoreSchema } from '@/lib/store/databricks/settings';

interface DoctorOptions {
  grants?: string;
  views?: StoreSchema;
}

function principalName(text: string): string {
  if (!/^\P{Cc}+$/u.test(text.trim()))
    throw new InvalidArgumentError('Name a group, a user or an application id.');
  return text.trim();
}

function schemaName(text: string): StoreSchema {
  const schema = storeSchema.safeParse(text).data;
  if (!schema) throw new InvalidArgumentError('It must be catalog.schema, such as main.lineage_source.');
  return schema;
}

const printLines = (lines: string[]): Promise<void> => printPieces([`${lines.join('\n')}\n`]);

async function printDiagnosis(format: Format, diagnosis: Diagnosis): Promise<void> {
  const { checks, grants } = diagnosis;
  const rows = checks.map((check) => ({ ...check, grants: check.grants.join(' ') }));
  const columns = ['state', 'check', 'detail', ...(format === 'table' ? [] : ['fix', 'grants'])];
  await print(format, { columns, pages: [rows] }, diagnosis);
  if (format !== 'table') return;
  const fixes = checks.filter((check) => check.fix && check.grants.length === 0);
  if (fixes.length > 0) await printLines(['', ...fixes.map(({ check, fix }) => `${check}: ${fix}`)]);
  if (grants.length > 0) await printLines(['', '-- For an admin to run in the SQL editor:', ...grants]);
}

async function printSql(format: Format, lines: string[]): Promise<void> {
  if (format === 'table') await printLines(lines);
  else await print(format, { columns: ['sql'], pages: [lines.map((sql) => ({ sql }))] });
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('Check the settings, the warehouse and the grants, and say how to mend what is wrong')
    .option('--grants <principal>', 'Only print every GRANT that this identity needs', principalName)
    .option(
      '--views <catalog.schema>',
      'Only print the SQL for curated views of the system tables',
      schemaName,
    )
    .action(async ({ grants, views }: DoctorOptions) => {
      const { data, url, format } = program.opts<CommonOptions>();
      if (url !== undefined)
        throw new Problem('bad_input', "The doctor takes no --url: run it with the server's own settings.");
      if (grants !== undefined || views) {
        const { setupSql } = await import('@/lib/doctor/setup-sql');
        return printSql(format, await setupSql(process.env, { principal: grants, views }));
      }
      const { diagnose } = await import('@/lib/doctor/doctor');
      const diagnosis = await diagnose(process.env, data);
      await printDiagnosis(format, diagnosis);
      if (!diagnosis.healthy) process.exitCode = FOUND_SOMETHING;
    });
}
