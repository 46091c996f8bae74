import { quoteIdentifier } from '@/lib/model/names';
import { HOUR } from '@/lib/model/time';
import { formatCount } from '@/lib/model/wording';
import { withRest } from '@/lib/store/databricks/rest';
import type { WarehouseSettings } from '@/lib/store/databricks/settings';
import { hasWritten, outlined } from '@/lib/sync/early/finished';
import { HISTORY_REMEDY, HistoryApi, type Query } from '@/lib/sync/early/history-api';
import type { SyncSettings } from '@/lib/sync/poll/settings';
import { check, type Finding, ok, type Outcome, skipped } from './finding';

const WITHOUT_TEXT = /^\s*(<redacted>)?\s*$/i;

/** The API leaves out what its caller may not see, so only others' statements show the right. */
async function judge(latest: Query[], identity: string): Promise<Outcome> {
  const others = latest.filter(({ user_name = '' }) => quoteIdentifier(user_name) !== identity);
  const found = `Of the latest ${formatCount(latest.length)} statements, ${formatCount(others.length)} are others'`;
  if (others.length === 0)
    return skipped(`${found}, so the right to see those is not shown. ${HISTORY_REMEDY}`);
  if (others.every(({ query_text = '' }) => WITHOUT_TEXT.test(query_text))) {
    return {
      state: 'warning',
      detail: `${found}, all without their text, so lineage waits for the system tables.`,
      fix: "Add the sync's identity to the account group databricks_pii_access, or set HEADWATER_HISTORY_API=off.",
    };
  }
  const [written, whole] = [others.filter(hasWritten), await outlined(others)];
  return ok(
    `${found}. ${formatCount(written.length)} of those write, and ${formatCount(whole.length)} name all their tables in full.`,
  );
}

/** `identity` is quoted. */
export function checkHistoryApi(
  workspace: WarehouseSettings,
  sync: SyncSettings,
  identity: string,
): Promise<Finding> {
  async function outcome(): Promise<Outcome> {
    if (!sync.historyApi) return skipped('HEADWATER_HISTORY_API is off.');
    return withRest(workspace, async (get) => {
      const first = await new HistoryApi(get, undefined).started(Date.now() - HOUR, Date.now()).next();
      return judge(first.done ? [] : first.value, identity);
    });
  }
  return check('query history API', outcome, { state: 'warning', fix: HISTORY_REMEDY });
}
