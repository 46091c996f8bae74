/** The views of `sql/views`, which people query in SQL. Headwater itself never reads them. */
import { hash } from 'node:crypto';
import { z } from 'zod';
import { messageOf } from '@/lib/model/errors';
import type { Engine } from './engine';
import { queryAll } from './query';
import { script, statement, statements } from './statements';

/** Each may read those before it. */
const VIEWS = ['lineage_history', 'lineage_edges', 'lineage_runs'];

const COMMITTED = '(SELECT max(version) FROM batch)';

/** DuckDB's own names for what `sql/duckdb/macros.sql` defines, since other programs open the file without those. */
const BUILT_IN: Record<string, string> = {
  unix_millis: 'epoch_ms',
  timestamp_millis: 'epoch_ms',
  startswith: 'starts_with',
  explode: 'unnest',
  regexp_like: 'regexp_matches',
};

function queryOf(view: string, engine: Engine): string {
  const text = script(`views/${view}`).replaceAll(':version', COMMITTED);
  return engine.name === 'duckdb' ? text.replace(/\w+(?=\()/g, (name) => BUILT_IN[name] ?? name) : text;
}

/** Only a view's owner may alter it. Another identity can use the store all the same. */
const NOT_OWNER = /INSUFFICIENT_PERMISSIONS|PERMISSION_DENIED/;

/** One statement, unless the store's views are another release's. */
export async function keepViews(engine: Engine): Promise<void> {
  const queries = VIEWS.map((view) => [view, queryOf(view, engine)]);
  const digest = hash('sha256', queries.join());
  const shape = z.object({ digest: z.string() });
  // If the cause is not a missing view, the next statement tells it.
  const [stored] = await queryAll(engine, statement('store/views-version'), {}, shape).catch(() => []);
  if (stored?.digest === digest) return;
  await engine
    .write(async (session) => {
      for (const [view, query] of [...queries, ['views_version', `SELECT '${digest}' AS digest`]]) {
        const [replace, ...alter] = statements('store/views', { view, query });
        for (const step of engine.name === 'duckdb' ? [replace] : alter) await session.run(step);
      }
    })
    .catch((error: unknown) => {
      // Nothing of Headwater's needs them, so the store opens all the same.
      if (!NOT_OWNER.test(messageOf(error)))
        process.emitWarning(`The store's SQL views could not be made: ${messageOf(error)}`);
    });
}
