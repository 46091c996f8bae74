import { z } from 'zod';
import type { Asking } from '@/lib/answers/asking';
import type { Spans } from '@/lib/graph/spans';
import { DAY, type Instant } from '@/lib/model/time';
import type { Parameters } from '@/lib/store/engine';
import { idLists, queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { dayOf, LastDays, NEVER } from './days';
import { readLongRuns, type LongRuns } from './long-runs';

/** Most links are stated again within this time, so the older log is read only for the targets of the others. */
const RECENTLY = 7 * DAY;

const writeRow = z.object({ process_id: z.number(), links: z.string(), day: z.number() });

/** What has been read of the log, by process and list of links. */
interface Lists {
  version: number;
  at: Instant;
  rows: ReadonlyMap<string, z.infer<typeof writeRow>>;
}

/** Questions about now go on from the last one's reading, so that only the first goes through the older log. */
function keptLists({ lineage, isNow }: Asking): Promise<{ latest?: Lists; longRuns?: LongRuns }> {
  return isNow ? lineage.shared('lists of links', async () => ({})) : Promise.resolve({});
}

function noterOf({ moment }: Asking, spans: Spans, days: LastDays): (row: z.infer<typeof writeRow>) => void {
  const spansOf = spans.groupedBy(moment.links.size, (link) => link);
  return (row) => {
    for (const link of row.links.split(',')) {
      for (const span of spansOf(Number(link)))
        if (spans.process[span] === row.process_id) days.note(span, row.day);
    }
  };
}

/** A stream may state its lineage only once. For each span, the last day on which such a run was still going. */
export async function runningDays(question: Asking, spans: Spans, store: Reader): Promise<LastDays> {
  const running = new LastDays(spans.length);
  const note = noterOf(question, spans, running);
  const kept = await keptLists(question);
  const longRuns = await readLongRuns(question, store, kept.longRuns);
  kept.longRuns = longRuns;
  for (const { process_id, day, lists } of longRuns.byKey.values())
    for (const links of lists) note({ process_id, links, day });
  return running;
}

/** Whether a file or a dashboard's definition states it, which is no sign that anything ran. */
export function isDeclared({ lineage: { nodes } }: Asking, spans: Spans, span: number): boolean {
  const process = spans.process[span];
  const kind = nodes.kind(process);
  return kind === 'declaration' || (kind === 'dashboard' && spans.scope[span] === process);
}

/** For each span, the last day on which its process stated its link. A declared one is stated while it holds. */
export async function statedDays(question: Asking, spans: Spans, store: Reader): Promise<LastDays> {
  const { lineage, moment, at } = question;
  const { links, version } = moment;
  const stated = new LastDays(spans.length);
  const noteSpans = noterOf(question, spans, stated);
  const earliest = Math.min(at, lineage.head.newest_event ?? at) - RECENTLY;
  const rows = new Map<string, z.infer<typeof writeRow>>();

  function note(row: z.infer<typeof writeRow>): void {
    const key = `${row.process_id} ${row.links}`;
    if (row.day <= (rows.get(key)?.day ?? NEVER)) return;
    rows.set(key, row);
    noteSpans(row);
  }
  async function read(query: string, range: Parameters): Promise<void> {
    const parameters = { at, earliest, version, ...range };
    (await queryAll(store, statement(`queries/unused/${query}`), parameters, writeRow)).forEach(note);
  }

  const kept = await keptLists(question);
  const before = kept.latest;
  if (before && before.version <= version && before.at <= at) {
    before.rows.forEach(note);
    await read('recent-writes', { since: before.version, earliest: 0 });
    // What was dated ahead of the last reading.
    await read('recent-writes', { since: 0, earliest: before.at });
  } else await read('recent-writes', { since: 0 });
  const idle = new Set<number>();
  for (let span = 0; span < spans.length; span++) {
    const link = spans.link[span];
    const isLogged = spans.scope[span] >= 0 && links.kind(link) !== 'listed';
    if (!isLogged || spans.from[span] > at) continue;
    if (isDeclared(question, spans, span)) {
      stated.note(span, dayOf(Math.min(at, spans.to[span] - 1)));
    } else if (stated.of(span) === NEVER) {
      // The log has a write under the name that it used; a span is under the canonical one.
      for (const scope of lineage.nodes.members(moment.canonical[spans.scope[span]])) idle.add(scope);
    }
  }
  for (const scopes of idLists([...idle])) await read('earlier-writes', { scopes });
  kept.latest = { version, at, rows };
  return stated;
}
