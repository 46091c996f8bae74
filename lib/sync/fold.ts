import type { z } from 'zod';
import type { Parameters } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { statement, statements } from '@/lib/store/statements';
import type { Transaction } from '@/lib/store/store';
import type { Batch, BatchReport } from './batch';
import { type Condition, FLAGS, FOLD_STEPS, SURVEYS } from './fold-steps';
import { newTexts, STAGED_TEXT } from './sql/statement-texts';
import { stageBatch } from './stages';

/**
 * Folds a batch into the store by the statements of `sql/sync`, at most once a transaction. No row comes back
 * to Node but the surveys, which say what can be skipped and whose values become later steps' parameters.
 */
export async function fold(transaction: Transaction, batch: Batch): Promise<BatchReport> {
  const { head } = transaction;
  const { splices, ...stages } = await stageBatch(transaction, batch);
  const parameters: Record<string, Parameters[string]> = {
    version: transaction.version,
    now: Date.now(),
    live: batch.live ?? false,
    lacks_home: head.home_metastore === null,
    is_pruned: head.cut !== null,
    home_metastore: head.home_metastore,
  };
  const isMet = (condition: Condition): boolean =>
    condition.every((signs) => signs.some((sign) => stages.has(sign) || parameters[sign]));
  for (const [flag, condition] of Object.entries(FLAGS)) parameters[flag] = isMet(condition);

  for (const step of FOLD_STEPS) {
    if (!isMet(step.when ?? [])) continue;
    if ('run' in step) {
      for (const each of statements(`sync/${step.run}`, splices)) await transaction.run(each, parameters);
    } else if ('survey' in step) {
      const shape: z.ZodType<Parameters> = SURVEYS[step.survey];
      const [found] = await queryAll(
        transaction,
        statement(`sync/${step.survey}`, splices),
        parameters,
        shape,
      );
      Object.assign(parameters, found);
    } else {
      const texts = batch.systemTables?.query_history?.texts;
      const rows = texts && (await newTexts(transaction, texts, splices, parameters));
      if (rows) await stages.add(step.stage, STAGED_TEXT, { rows });
    }
  }

  const stated = SURVEYS['survey-stated'].parse(parameters);
  const stored = SURVEYS['survey-stored'].parse(parameters);
  head.home_metastore ??= SURVEYS['first-metastore'].parse(parameters).home_metastore || null;
  // One event from a clock that runs ahead would otherwise pass for the newest lineage until its time has come.
  if (stated.newest_event !== null)
    head.newest_event = Math.min(Math.max(head.newest_event ?? 0, stated.newest_event), Date.now());
  return {
    rows: stated.row_count,
    newWrites: stored.new_writes,
    newColumns: stored.new_columns,
    newEdges: stored.new_edges,
  };
}
