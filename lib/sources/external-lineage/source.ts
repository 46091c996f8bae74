/** Saved responses of those APIs. A response lists one side of one object, so it adds edges and ends none. */
import path from 'node:path';
import { z } from 'zod';
import { checkedAs } from '@/lib/model/json';
import { groupBy } from '@/lib/model/multimap';
import { foldCase } from '@/lib/model/names';
import { jsonRecords } from '@/lib/sources/files/json';
import { isProseOrCode, textOf } from '@/lib/sources/files/text';
import { inFile, type InputFile } from '@/lib/sources/files/walk';
import { partialWrite } from '@/lib/sources/mappings';
import type { Context, Reading, Source, SourceFile } from '@/lib/sources/source';
import { federationOf, foreignAliases } from './federation';
import { catalog, connection, externalObject, listedRelationship, type ExternalObject } from './format';
import { flowsOfRelationship, objectFacts, ownerOf, statedFacts } from './objects';

const table = z.object({ full_name: z.string().max(1000) });
const response = z.object({
  external_metadata: z.array(externalObject).default([]),
  external_lineage_relationships: z.array(listedRelationship).default([]),
  catalogs: z.array(catalog).default([]),
  connections: z.array(connection).default([]),
  tables: z.array(table).default([]),
});
type Response = z.infer<typeof response>;
type Saved = { input: InputFile } & Response;

/** Databricks' CLI prints the bare items of a list. Each has a key that tells which list. */
const LIST_OF_KEY = [
  ['system_type', 'external_metadata'],
  ['external_lineage_info', 'external_lineage_relationships'],
  ['connection_type', 'connections'],
  ['table_type', 'tables'],
  ['catalog_type', 'catalogs'],
];
const MARKS = [
  [/"external_lineage_(?:relationships|info)"\s*:/],
  [/"system_type"\s*:/, /"entity_type"\s*:/],
  [/"external_metadata"\s*:\s*\{/, /"source"\s*:/, /"target"\s*:/],
  [/"connection_type"\s*:/, /"(?:connection_id|securable_type|connections)"\s*:/],
  [/"catalog_type"\s*:\s*"FOREIGN_CATALOG"/, /"connection_name"\s*:/],
  [/"table_type"\s*:\s*"FOREIGN"/, /"full_name"\s*:/],
];

function recognises({ input, start }: SourceFile): boolean {
  if (!/^\s*[[{]/.test(start) || isProseOrCode(path.basename(input.path))) return false;
  // A row of a system table, an event or a manifest may have such keys too.
  if (/"(?:event_date|eventTime|dbt_schema_version|table_catalog|source_type)"\s*:/.test(start)) return false;
  return MARKS.some((marks) => marks.every((mark) => mark.test(start)));
}

function asResponse(value: unknown): unknown {
  if (!(value instanceof Object)) return value;
  if ('source' in value && 'target' in value)
    return { external_lineage_relationships: [{ external_lineage_info: value }] };
  const [, list] = LIST_OF_KEY.find(([key]) => key in value) ?? [];
  return list ? { [list]: [value] } : value;
}

async function load({ input, file }: SourceFile): Promise<Saved> {
  const pages: Response[] = [];
  for await (const { value, position } of jsonRecords(textOf(file)))
    pages.push(
      checkedAs(response, asResponse(value), `record ${position} is not as Unity Catalog writes it`),
    );
  const lists = response
    .keyof()
    .options.map((list) => [list, pages.flatMap((page): unknown[] => page[list])]);
  return { input, ...(Object.fromEntries(lists) as Response) };
}

function* lineageIn(saved: Saved, objects: Map<string, ExternalObject>, { at }: Context): Generator<Reading> {
  const { input, external_metadata: listed, external_lineage_relationships: entries } = saved;
  for (const object of listed) yield { input, records: 1, facts: objectFacts(object, at), unread: [] };
  const relationships = entries.flatMap((each) => each.external_lineage_info ?? []);
  const unread = new Set<string>();
  if (relationships.length < entries.length)
    unread.add('Some entries lack external_lineage_info, which names their two ends.');
  for (const [owner, own] of groupBy(relationships, ownerOf)) {
    const flows = own.flatMap((relationship) => {
      for (const { external_metadata: object } of [relationship.source, relationship.target])
        if (object && !objects.has(foldCase(object.name)))
          unread.add(
            `The system of ${object.name} is not known. Import the list of external metadata with this file.`,
          );
      const found = owner === undefined ? undefined : flowsOfRelationship(relationship, objects);
      if (!found)
        unread.add(
          `A relationship${owner ? ` of ${owner}` : ''} starts at a report or model, or has an end that cannot be named.`,
        );
      return found ?? [];
    });
    if (owner === undefined || flows.length === 0) continue;
    const { writes, attributes } = statedFacts(owner, flows, at);
    yield { input, records: 0, facts: { writes: writes.map(partialWrite), attributes }, unread: [] };
  }
  yield { input, records: entries.length, facts: {}, unread: [...unread] };
}

function* federationIn(all: Saved[], { at }: Context): Generator<Reading> {
  const federation = federationOf(
    all.flatMap(({ catalogs }) => catalogs),
    all.flatMap(({ connections }) => connections),
  );
  const listed = new Set(
    all.flatMap(({ tables }) => tables.map(({ full_name }) => foldCase(full_name.split('.')[0]))),
  );
  for (const { input, catalogs, connections, tables } of all) {
    const aliases = foreignAliases(
      federation,
      tables.map(({ full_name }) => full_name),
      at,
    );
    const unread = catalogs.flatMap(({ name }) => {
      if (federation.unknown.includes(name))
        return `No file of this import has the address of the foreign catalog ${name}.`;
      return federation.prefixes.has(foldCase(name)) && !listed.has(foldCase(name))
        ? `No file of this import lists the tables of ${name}.`
        : [];
    });
    if (federation.prefixes.size + federation.unknown.length === 0 && tables.length + connections.length > 0)
      unread.push('No file of this import has a foreign catalog that it belongs to.');
    yield {
      input,
      records: catalogs.length + connections.length + tables.length,
      facts: { aliases },
      unread,
    };
  }
}

export const EXTERNAL_LINEAGE: Source = {
  format: 'external_lineage',
  recognises,
  async *read(files, context) {
    const all: Saved[] = [];
    for (const file of files) all.push(await inFile(file.input.path, () => load(file)));
    const mentioned = all.flatMap((each) =>
      each.external_lineage_relationships.flatMap((entry) => entry.external_metadata_info ?? []),
    );
    const known = [...mentioned, ...all.flatMap((each) => each.external_metadata)];
    const objects = new Map(known.map((object) => [foldCase(object.name), object]));
    for (const saved of all) yield* lineageIn(saved, objects, context);
    yield* federationIn(all, context);
  },
};
