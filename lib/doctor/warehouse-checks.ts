/** Whether the warehouse does what Headwater asks of it. */
import { z } from 'zod';
import { formatCount } from '@/lib/model/wording';
import type { WarehouseSettings } from '@/lib/store/databricks/settings';
import type { Engine } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { check, type Finding, ok, type Outcome, skipped } from './finding';

const LARGE_RESULT_ROWS = 120_000;

const NO_RECURSION = {
  state: 'warning',
  fix: 'Until the index has loaded, traces go hop by hop. Use a warehouse of Databricks SQL 2025.20 or later.',
} as const;

async function recursion(engine: Engine, distinct: string, expected: number): Promise<Outcome> {
  const rows = await queryAll(engine, statement('doctor/recursion', { distinct }), {}, z.unknown());
  if (rows.length !== expected) throw new Error(`It gave ${rows.length} rows, not ${expected}.`);
  return ok('Works.');
}

async function statementTimeout(engine: Engine, deadline: number): Promise<Outcome> {
  const setting = z.object({ value: z.string() });
  const [{ value }] = await queryAll(engine, statement('doctor/statement-timeout'), {}, setting);
  // The session asks for a little more than Headwater's own deadline.
  const spare = Number(value) - deadline;
  if (!(spare >= 0 && spare <= 60))
    throw new Error(`The session did not take a limit of about ${deadline} seconds: it has ${value}.`);
  return ok(`The session has ${value} seconds.`);
}

async function largeResult(engine: Engine): Promise<Outcome> {
  const startedAt = performance.now();
  let rows = 0;
  for await (const chunk of engine.rows(statement('doctor/large-result'), { row_count: LARGE_RESULT_ROWS }))
    rows += chunk.length;
  if (rows !== LARGE_RESULT_ROWS)
    throw new Error(`${formatCount(rows)} of ${formatCount(LARGE_RESULT_ROWS)} rows came.`);
  return ok(`${formatCount(rows)} rows in ${((performance.now() - startedAt) / 1000).toFixed(1)} s.`);
}

export function checkWarehouse(engine: Engine, { deadlines }: WarehouseSettings): Promise<Finding[]> {
  return Promise.all([
    check('recursive CTE', () => recursion(engine, '', 7), NO_RECURSION),
    check('recursive CTE with DISTINCT', () => recursion(engine, 'DISTINCT', 3), NO_RECURSION),
    check('statement timeout', () => statementTimeout(engine, deadlines.workSeconds), {
      state: 'warning',
      fix: "Set STATEMENT_TIMEOUT for the workspace, or a crashed client's statement may run for two days.",
    }),
    check('large result', () => largeResult(engine), {
      state: 'failed',
      fix: 'Let long responses from the warehouse through any proxy or firewall.',
    }),
    check('large result by Cloud Fetch', () =>
      skipped('Headwater never uses it: it would contact storage hosts that you have not configured.'),
    ),
  ]);
}
