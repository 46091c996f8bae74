/** What is waiting to be read: the text behind one of Unity Catalog's writes, or a view's definition at one time. */
import { z } from 'zod';
import { chunksOf } from '@/lib/model/chunks';
import { groupBy } from '@/lib/model/multimap';
import { compareNames, isCatalogName } from '@/lib/model/names';
import type { StoredText } from '@/lib/sources/sql/stored-text';
import { idLists, queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';

/** So that their ids fit one parameter. */
const TEXTS_PER_STATEMENT = 20_000;

export const subjectRow = z.object({
  scope_id: z.number(),
  process_id: z.number(),
  write_key: z.string(),
  metastore: z.string(),
  target: z.string(),
  /** Null for a definition. */
  process: z.string().nullable(),
  /** Null for a definition that has ended. */
  text_id: z.string().nullable(),
  first_seen: z.number(),
  last_seen: z.number(),
  run_id: z.string().nullable(),
  statement_id: z.string().nullable(),
  actor: z.string().nullable(),
  links: z.string(),
  all_links: z.string(),
  /** Of the write that its last reading gave. */
  digest: z.string().nullable(),
});
export type Subject = z.infer<typeof subjectRow>;

/** All that a reading rests on, but for schemas. Most subjects share theirs with many others. */
export interface Setting {
  textId: string | null;
  stored: StoredText;
  subjects: Subject[];
}

const textRow = z.object({ id: z.string(), body: z.string() });
const linkRow = z.object({
  id: z.number(),
  has_columns: z.boolean(),
  through_view: z.boolean(),
  source: z.string(),
  target: z.string(),
  metastore: z.string(),
});
type Link = z.infer<typeof linkRow>;

const idsIn = (list: string): number[] => (list === '' ? [] : list.split(',').map(Number));
const sorted = (names: string[]): string[] => [...new Set(names)].sort(compareNames);

async function textsOf(store: Reader, subjects: Subject[]): Promise<Map<string | null, string>> {
  const wanted = [...new Set(subjects.flatMap(({ text_id }) => text_id ?? []))];
  const texts = new Map<string | null, string>();
  for (const some of chunksOf(wanted, TEXTS_PER_STATEMENT)) {
    const ids = some.join();
    for (const { id, body } of await queryAll(store, statement('sync/sql/texts'), { ids }, textRow))
      texts.set(id, body);
  }
  return texts;
}

async function linksOf(store: Reader, subjects: Subject[]): Promise<Map<number, Link>> {
  const found = new Map<number, Link>();
  for (const links of idLists([...new Set(subjects.flatMap(({ all_links }) => idsIn(all_links)))])) {
    for (const link of await queryAll(store, statement('sync/sql/link-ends'), { links }, linkRow))
      found.set(link.id, link);
  }
  return found;
}

export async function settingsOf(store: Reader, subjects: Subject[]): Promise<Setting[]> {
  const groups = [
    ...groupBy(
      subjects,
      (each) => `${each.text_id} ${each.scope_id} ${each.links} ${each.all_links}`,
    ).values(),
  ];
  const samples = groups.map(([first]) => first);
  const [texts, links] = await Promise.all([textsOf(store, samples), linksOf(store, samples)]);
  // A table that was reached only through a view is not in the text.
  const named = (list: string): Link[] =>
    idsIn(list)
      .flatMap((id) => links.get(id) ?? [])
      .map((link) => (link.through_view ? { ...link, source: link.target } : link));
  return groups.map((alike) => {
    const [{ text_id, target, process, metastore, ...lists }] = alike;
    const [own, all] = [named(lists.links), named(lists.all_links)];
    const stored = {
      text: texts.get(text_id) ?? '',
      isDefinition: process === null,
      metastore: metastore || (all.find((link) => link.metastore)?.metastore ?? ''),
      knownTables: sorted(all.flatMap((link) => [link.source, link.target]).filter(isCatalogName)),
      recorded: {
        target,
        isOnlyTarget: all.every((link) => link.target === target),
        sources: sorted(own.map(({ source }) => source)),
        withColumns: sorted(own.filter((link) => link.has_columns).map(({ source }) => source)),
      },
    };
    return { textId: text_id, stored, subjects: alike };
  });
}
