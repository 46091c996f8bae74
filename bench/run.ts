import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import { Command, Option } from 'commander';
import { z } from 'zod';
import type { Bench, Part } from './bench';
import { HEADWATER, headwater } from './command';
import { CACHE, cachedLakehouse } from './generate/cache';
import { SHAPES, SMALLEST_SCALE } from './generate/lakehouse';
import { alerts } from './parts/alerts';
import { answers } from './parts/answers';
import { againstCte } from './parts/cte';
import { datastage } from './parts/datastage';
import { dbt } from './parts/dbt';
import { everyAnswer } from './parts/every-answer';
import { events } from './parts/events';
import { history } from './parts/history';
import { impactPage } from './parts/impact-page';
import { importing } from './parts/import';
import { increments } from './parts/increments';
import { growth } from './parts/growth';
import { load } from './parts/load';
import { overBudget } from './parts/over-budget';
import { masking } from './parts/masking';
import { memory } from './parts/memory';
import { personalData } from './parts/personal-data';
import { againstPostgres } from './parts/postgres';
import { questions } from './parts/questions';
import { retention } from './parts/retention';
import { againstSqlglot } from './parts/sql';
import { statements } from './parts/statements';
import { stitching } from './parts/stitching';
import { typing } from './parts/typing';
import { TPCDS } from './query-set';
import { heading, progress, tableRow } from './report';
import { timed, type Timed } from './timing';

/** In the order that they run. */
const PARTS: Record<string, Part> = {
  import: importing,
  datastage,
  events,
  dbt,
  postgres: againstPostgres,
  cte: againstCte,
  memory,
  answers,
  'every-answer': everyAnswer,
  typing,
  masking,
  stitching,
  growth,
  'over-budget': overBudget,
  load,
  questions,
  'impact-page': impactPage,
  personal: personalData,
  alerts,
  retention,
  history,
  increments,
  statements,
  sql: () => againstSqlglot(queries),
  spark: async (bench) => (await import('./parts/spark')).onSpark(bench),
};

const command = new Command('npm run bench --')
  .description('Measures the built product on a generated lakehouse, and prints a Markdown table.')
  .option('--seed <number>', 'decides the lakehouse and the roots of the walks', '1')
  .option('--scale <fraction>', '1 is 25,000 tables and 12 million edges', '1')
  .addOption(new Option('--shape <shape>', 'of the lakehouse').choices(SHAPES).default('deep'))
  .addOption(new Option('--only <parts...>', 'run only these').choices(Object.keys(PARTS)))
  .option('--spark', 'run the Spark part (default: where Java is installed)')
  .option('--no-spark', 'leave it out')
  .option('--queries <folder>', 'for the SQL part: holds schema.json and queries/*.sql', TPCDS)
  .parse();

const options = z
  .object({
    seed: z.coerce.number().int(),
    scale: z.coerce.number().min(SMALLEST_SCALE),
    shape: z.enum(SHAPES),
    only: z.array(z.string()).optional(),
    spark: z.boolean().optional(),
    queries: z.string(),
  })
  .safeParse(command.opts());
const { only, spark, queries, ...recipe } =
  options.data ?? command.error(z.prettifyError(options.error as z.ZodError));
if (!existsSync(HEADWATER)) command.error('The product is not built. Run `npm run build` first.');

function reasonToSkip(part: string): string | undefined {
  if (part === 'memory' && process.platform !== 'linux') return 'it needs Linux';
  if (part === 'questions' && recipe.shape === 'wide') return 'its checks allow no table-only edges';
  if (part === 'sql' && !existsSync(queries)) return `${queries} is missing; give --queries`;
  if (part !== 'spark') return undefined;
  if (spark === false) return '--no-spark';
  return spark || spawnSync('java', ['-version']).status === 0 ? undefined : 'Java is not installed';
}

const lakehouse = await cachedLakehouse(recipe);
const scratch = mkdtempSync(path.join(CACHE, 'run-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

let imported: Promise<Timed<string>> | undefined;
const bench: Bench = {
  recipe,
  lakehouse,
  store: () =>
    (imported ??= timed(async () => {
      const data = path.join(scratch, 'store');
      await headwater(['import', lakehouse.export, '--data', data]);
      return data;
    })),
};

const rows: string[] = [];
try {
  for (const [name, part] of Object.entries(PARTS).filter(([name]) => only?.includes(name) ?? true)) {
    progress(`Part: ${name}`);
    const reason = reasonToSkip(name);
    rows.push(
      ...(reason ? [{ measure: name, result: `not run: ${reason}` }] : await part(bench)).map(tableRow),
    );
  }
  progress('Done');
} finally {
  // A failure ends the run, but what was measured before it is still worth having.
  console.log([heading(recipe, lakehouse), ...rows].join('\n'));
}
