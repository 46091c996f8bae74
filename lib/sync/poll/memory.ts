import type { Problem } from '@/lib/model/errors';
import { HOUR, type Instant } from '@/lib/model/time';
import type { HistoryLook } from '@/lib/sync/early/finished';
import type { Listed } from './listed';

const TRUST_FOR = HOUR;

/** What a process carries from one pass to the next, so that an idle one asks little. Losing it costs only time. */
export class SyncMemory {
  /** By the name of the source. */
  readonly listings = new Map<string, Listed>();
  history: HistoryLook | undefined;
  workspace: string | undefined;
  mayHaveEarly = true;
  private sqlReadAt: Instant = 0;
  private readonly probes = new Map<string, { at: Instant; outcome: string | Problem }>();

  get hasProbes(): boolean {
    return this.probes.size > 0;
  }

  /** Pushed schemas can make stored SQL due too, and no pass hears of them. */
  get hasReadSql(): boolean {
    return Date.now() - this.sqlReadAt < TRUST_FOR;
  }

  set hasReadSql(isRead: boolean) {
    this.sqlReadAt = isRead ? Date.now() : 0;
  }

  async probed(table: string, probe: () => Promise<string | Problem>): Promise<string | Problem> {
    const kept = this.probes.get(table);
    const at = Date.now();
    if (kept && at - kept.at < TRUST_FOR) return kept.outcome;
    const outcome = await probe();
    this.probes.set(table, { at, outcome });
    return outcome;
  }

  /** After a failure, or when someone asks for a sync: grants and tables may have changed. */
  doubt(): void {
    this.probes.clear();
    this.hasReadSql = false;
    this.mayHaveEarly = true;
  }
}
