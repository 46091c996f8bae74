/** Counts what the source holds in each period, and writes the queries that read chosen periods. */
import { z } from 'zod';
import { groupBy } from '@/lib/model/multimap';
import { SYSTEM_TABLES, type SystemTable } from '@/lib/model/system-tables';
import { formatTime } from '@/lib/model/time';
import type { Engine, Parameters } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Feed } from '@/lib/sync/poll/feed';
import type { Reading } from '@/lib/sync/poll/pass';
import { PERIOD, type Range, type Tally } from './ledger';

export interface Found extends Tally {
  feed: Feed;
  stage: SystemTable;
}

const countRow = z.object({
  part: z.number(),
  period: z.number(),
  row_count: z.number(),
  digest: z.number(),
});

export const periodIn = ({ time }: Pick<Feed, 'time'>): string =>
  statement('sync/ledger/period', { time, length: String(PERIOD) }).text;

/** Every staged column. The numbers keep a null from shifting the values after it. */
export function hashedValues(stage: SystemTable): string {
  return Object.keys(SYSTEM_TABLES[stage])
    .map((name, at) => `${name === 'statement_text' ? statement('sync/ledger/text-key').text : name}, ${at}`)
    .join(', ');
}

function parametersOf(feeds: Feed[], { from, to }: Range): Parameters {
  const start = Math.min(...feeds.map((feed) => feed.start));
  const [from_time, to_time] = [formatTime(Math.max(from, start)), formatTime(to)];
  const [first_day, last_day] = [from_time, formatTime(to - 1)].map((time) => time.slice(0, 10));
  const own = feeds.flatMap(({ pass, parameters }) => [pass.filters, parameters]);
  return Object.assign({ from_time, to_time, first_day, last_day }, ...own);
}

/** One statement, for feeds that start together. */
export async function countPeriods(engine: Engine, feeds: Feed[], range: Range): Promise<Found[]> {
  const parts = feeds.flatMap((feed) =>
    feed.tables.map((table, at) => ({
      feed,
      source: feed.pass.source.nameOf(table),
      query: feed.queries[at],
    })),
  );
  const counts = parts.map(({ feed, query }, number) =>
    statement('sync/source/period-count', {
      number: String(number),
      period: periodIn(feed),
      values: hashedValues(feed.stage),
      query,
    }),
  );
  const all = { name: counts[0].name, text: counts.map(({ text }) => text).join(' UNION ALL ') };
  const rows = await queryAll(engine, all, parametersOf(feeds, range), countRow);
  return rows.map(({ part, ...counted }) => {
    const { feed, source } = parts[part];
    return { ...counted, source, feed, stage: feed.stage };
  });
}

/** Of `found`, what lies in a period in which some table of the same feed is `wanted`. A feed is read whole. */
export function withSiblings(found: Found[], isWanted: (tally: Tally) => boolean): Found[] {
  return Array.from(groupBy(found, ({ feed }) => feed).values()).flatMap((own) => {
    const periods = new Set(own.filter(isWanted).map(({ period }) => period));
    return own.filter(({ period }) => periods.has(period));
  });
}

/** Reads `due` and no other period of `found`. Feeds of one stage are read as one. */
export function readingsOf(due: Found[], found: Found[], range: Range): Reading[] {
  return Array.from(
    groupBy(due, ({ stage }) => stage),
    ([stage, staged]) => {
      const byFeed = groupBy(staged, ({ feed }) => feed);
      const periods = staged.map(({ period }) => period).sort((a, b) => a - b);
      const [first, last] = [periods[0], periods[periods.length - 1]];
      const between = found.filter(
        (each) => each.stage === stage && each.period >= first && each.period <= last,
      );
      const isUnbroken = byFeed.size === 1 && between.length === staged.length;
      const queries = Array.from(byFeed, ([feed, own]) => {
        const splices = {
          period: periodIn(feed),
          periods: [...new Set(own.map(({ period }) => period))].join(),
        };
        return feed.queries.map((query) =>
          isUnbroken ? query : statement('sync/ledger/in-periods', { ...splices, query }).text,
        );
      }).flat();
      const narrowed = { from: Math.max(range.from, first), to: Math.min(range.to, last + PERIOD) };
      return { stage, queries, parameters: parametersOf([...byFeed.keys()], narrowed) };
    },
  );
}
