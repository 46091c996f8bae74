import { z } from 'zod';
import type { Asking } from '@/lib/answers/asking';
import { compareNames, isCatalogName, nodeKey, withMetastore } from '@/lib/model/names';
import { STITCH_KINDS, type Choice, type Stitch } from '@/lib/model/stitch';
import type { Instant } from '@/lib/model/time';
import { unpack } from '@/lib/store/packed';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';

const row = z.object({
  kind: z.enum(STITCH_KINDS),
  name: z.string(),
  same_as: z.string(),
  metastore: z.string(),
  renames: z.string(),
  stands: z.boolean(),
  reason: z.string(),
  actor: z.string().nullable(),
  decided_at: z.number(),
  version: z.number(),
});

export interface Logged extends Stitch {
  /** It stands, and nothing later has replaced it. */
  isStanding: boolean;
  /** When a file last repeated it. */
  lastSaid: Instant;
}

/** Entries of one subject replace each other. */
export function subjectOf({ kind, name, metastore, sameAs }: Choice): string {
  return JSON.stringify([kind, nodeKey(name), kind === 'dismissal' && [metastore, nodeKey(sameAs)]]);
}

/** What an entry says of its subject. */
export function contentOf({ sameAs, metastore, renames, stands }: Choice): string {
  return JSON.stringify([nodeKey(sameAs), metastore, renames, stands]);
}

async function readLog(store: Reader, version: number): Promise<Logged[]> {
  const rows = await queryAll(store, statement('queries/stitching/log'), { version }, row);
  // As `sql/fragments/rule_matches.sql` orders them.
  rows.sort(
    (a, b) =>
      a.decided_at - b.decided_at ||
      a.version - b.version ||
      compareNames(nodeKey(b.same_as), nodeKey(a.same_as)),
  );
  const latest = new Map<string, Logged>();
  const log: Logged[] = [];
  for (const { same_as: sameAs, decided_at: at, renames: packed, version: _, ...said } of rows) {
    const renames = unpack(packed).map(([table, from, to]) => ({ table, from, to }));
    const entry = { ...said, sameAs, at, renames, isStanding: said.stands, lastSaid: at };
    const before = latest.get(subjectOf(entry));
    // A file that is imported every night says the same each time.
    if (before && entry.actor === null && contentOf(before) === contentOf(entry)) {
      before.lastSaid = at;
      continue;
    }
    if (before) before.isStanding = false;
    latest.set(subjectOf(entry), entry);
    log.push(entry);
  }
  return log.reverse();
}

/** Newest first: the entries both of whose names the viewer sees. A rule may name anything, so it takes whole sight. */
export async function stitchLog({ lineage, moment }: Asking): Promise<Logged[]> {
  const { nodes, head, viewer } = lineage;
  const log = await lineage.shared(`stitches ${moment.version}`, (store) => readLog(store, moment.version));
  if (viewer.sight.isWhole) return log;
  const isShown = (name: string, metastore: string | null): boolean =>
    nodes.find(metastore && isCatalogName(name) ? withMetastore(metastore, name) : name).length > 0;
  return log.filter(
    ({ kind, name, sameAs, metastore }) =>
      kind !== 'rule' &&
      isShown(name, null) &&
      (sameAs === '' || isShown(sameAs, metastore || head.home_metastore)),
  );
}

/** Whether a steward has said that a name is not another dataset, or without one that lineage ends at it. */
export async function dismissals(question: Asking): Promise<(name: number, dataset?: number) => boolean> {
  const { nodes } = question.lineage;
  const said = new Set(
    (await stitchLog(question))
      .filter(({ kind, isStanding }) => kind === 'dismissal' && isStanding)
      .map(({ name, metastore, sameAs }) => `${nodeKey(name)}\n${metastore}\n${nodeKey(sameAs)}`),
  );
  const other = (id?: number): string =>
    id === undefined ? '\n' : `${nodes.metastoreAbroad(id) ?? ''}\n${nodes.key(id)}`;
  return (name, dataset) => said.has(`${nodes.key(name)}\n${other(dataset)}`);
}
