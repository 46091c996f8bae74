/** How much SQL a sync can read. Text is often withheld, so these only inform. */
import { z } from 'zod';
import { formatTime, HOUR } from '@/lib/model/time';
import { formatCount } from '@/lib/model/wording';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Source } from '@/lib/sync/poll/source';
import { relationOf } from '@/lib/sync/poll/source-tables';
import { ok, type Outcome, skipped } from './finding';

export async function checkTexts(source: Source): Promise<Outcome> {
  if (!(await source.describe('history'))?.has('statement_text'))
    return skipped('Not granted or not there, so the SQL of statements is not read.');
  const [{ statements, redacted, blank }] = await queryAll(
    source.engine,
    statement('doctor/statement-text', { table: relationOf(source.place, 'history') }),
    { from_time: formatTime(Date.now() - 6 * HOUR) },
    z.object({ statements: z.number(), redacted: z.number(), blank: z.number() }),
  );
  const found = `Of ${formatCount(statements)} recent: ${formatCount(redacted)} redacted, ${formatCount(blank)} empty.`;
  const advice = 'To have their SQL read, add the sync identity to the account group databricks_pii_access.';
  return ok(redacted > 0 ? `${found} ${advice}` : found);
}

export async function checkDefinitions({ engine }: Source, query: string | undefined): Promise<Outcome> {
  if (!query) return skipped('The views cannot be read.');
  const [{ views, defined }] = await queryAll(
    engine,
    statement('doctor/view-definitions', { source: query }),
    {},
    z.object({ views: z.number(), defined: z.number() }),
  );
  const found = `${formatCount(defined)} of ${formatCount(views)} can be read.`;
  return ok(defined < views ? `${found} Unity Catalog gives a definition only to the view's owner.` : found);
}
