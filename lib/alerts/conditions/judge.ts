import { setImmediate } from 'node:timers/promises';
import type { VisibleLineage } from '@/lib/access/gate';
import type { Finding, Verdict } from '@/lib/alerts/life-cycle';
import type { Alert, Condition, Standards, Watch } from '@/lib/alerts/records';
import { asking } from '@/lib/answers/asking';
import { criticalDatasets } from '@/lib/answers/health/critical';
import { DAY, HOUR, startOfDay, type Instant } from '@/lib/model/time';
import { measurementsSince } from '@/lib/store/measurements';
import { Breakages, RECENT } from './breakages';
import { fallingCoverage, MEASURED_OVER } from './coverage';
import { incidents } from './incidents';
import { violated } from './policies';

export interface Case {
  whole: VisibleLineage;
  open: Alert[];
  watch: Watch | undefined;
  standards: Standards;
  isSyncDown: boolean;
  withPolicies: boolean;
  signal?: AbortSignal;
}

/** Judges the conditions that rest on the store. One that fails has no verdict, and holds up no other. */
export class Judge {
  private readonly breakages = new Breakages();

  constructor(private readonly inWords: (error: unknown) => string) {}

  async judge({
    whole,
    open,
    watch,
    standards,
    isSyncDown,
    withPolicies,
    signal,
  }: Case): Promise<{ verdicts: Verdict[]; watch: Watch }> {
    const question = await asking(whole, undefined);
    const { at: now, moment } = question;
    const since = watch?.since ?? now;
    const isNews = (began: Instant): boolean => began > Math.max(since - DAY, now - RECENT);
    const { spans } = moment;
    const knownLinks = watch?.links ?? Infinity;
    const isBackfill = spans.link.some((link, span) => link >= knownLinks && !isNews(spans.from[span]));
    const judged = watch?.policies ?? [];

    let hasCritical = watch?.hasCritical ?? true;

    const conditions: [Condition, () => Promise<Finding[] | undefined>][] = [
      [
        'incidents',
        async () => {
          const critical = await criticalDatasets(question, standards.criticalTags);
          hasCritical = critical.size > 0;
          const breakages = await this.breakages.at(question, signal);
          return incidents(question, { critical, breakages, isNews, isSyncDown });
        },
      ],
      [
        'policies',
        async () => (withPolicies ? violated(question, { open, judged, isBackfill, isNews }) : undefined),
      ],
      [
        'coverage',
        async () => {
          if (isSyncDown) return undefined;
          const measurements = await measurementsSince(whole.store, now - MEASURED_OVER);
          return fallingCoverage(measurements, standards, now, isNews);
        },
      ],
    ];
    const verdicts: Verdict[] = [];
    const errors: Watch['errors'] = {};
    for (const [condition, find] of conditions) {
      const findings = await find().catch((error: unknown) => void (errors[condition] = this.inWords(error)));
      await setImmediate();
      signal?.throwIfAborted();
      if (findings) verdicts.push({ condition, findings });
    }

    const hasJudgedPolicies = verdicts.some(({ condition }) => condition === 'policies');
    const checkedAt = now - (now % HOUR);
    const movesMark = hasJudgedPolicies && (isBackfill || checkedAt !== watch?.checkedAt);
    return {
      verdicts,
      watch: {
        id: 'watch',
        since,
        policies: hasJudgedPolicies ? whole.policies.map(({ name }) => name) : judged,
        links: movesMark || !watch ? moment.links.size : watch.links,
        hasCritical,
        standards,
        checkedAt,
        prunedAt: startOfDay(now),
        errors,
      },
    };
  }
}
