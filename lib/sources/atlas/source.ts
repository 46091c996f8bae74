/** Microsoft Purview and Apache Atlas: lineage responses, entities, relationships and export archives. */
import path from 'node:path';
import { checkedAs } from '@/lib/model/json';
import { isLitter } from '@/lib/model/litter';
import { jsonRecords } from '@/lib/sources/files/json';
import { decoded, isProseOrCode, textOf } from '@/lib/sources/files/text';
import { inFile } from '@/lib/sources/files/walk';
import { zipEntries } from '@/lib/sources/files/zip';
import { partialWrite } from '@/lib/sources/mappings';
import {
  definitionWrite,
  type Context,
  type Reading,
  type Source,
  type SourceFile,
} from '@/lib/sources/source';
import { taggingOf } from './classifications';
import { datasetFacts } from './datasets';
import { Entities } from './entities';
import { flowsOfProcess } from './flows';
import { document, unwrapped } from './format';
import { Processes, type Process } from './processes';

const INDEX = /(?:^|\/)atlas-(?:export-(?:order|info)|typesdef)\.json$/;
/** OpenLineage's facets and dbt's metadata may hold anything. */
const OTHER_FORMAT = /"(?:eventTime|dbt_schema_version)"\s*:/;

function recognises({ input, start, entries }: SourceFile): boolean {
  if (entries) return entries.some((name) => INDEX.test(name));
  if (!/^\s*[[{]/.test(start) || isProseOrCode(path.basename(input.path)) || OTHER_FORMAT.test(start))
    return false;
  if (/"(?:guidEntityMap|baseEntityGuid)"\s*:/.test(start)) return true;
  return [/"typeName"\s*:/, /"qualifiedName"\s*:/, /"(?:attributes|end1)"\s*:/].every((key) =>
    key.test(start),
  );
}

async function load({ input, file, entries }: SourceFile, entities: Entities): Promise<number> {
  let records = 0;
  async function add(text: AsyncIterable<string>): Promise<void> {
    for await (const { value, position } of jsonRecords(text))
      records += entities.add(
        checkedAs(document, unwrapped(value), `record ${position} is not as Atlas writes it`),
        input,
      );
  }
  if (!entries) await add(textOf(file));
  else {
    for await (const { name, bytes } of zipEntries(file.path))
      if (name.endsWith('.json') && !INDEX.test(name) && !name.split('/').some(isLitter))
        await inFile(name, () => add(decoded(bytes())));
  }
  return records;
}

async function readingOf(process: Process, context: Context): Promise<Reading> {
  const { name, label, input, inputs, mappings, faults, entity } = process;
  const { at } = context;
  const needsSchemas = inputs.size > 1 && mappings.some(({ source }) => source === '*');
  const flows = flowsOfProcess(process, needsSchemas ? await context.schemasOf([...inputs.values()]) : {});
  const unread = Array.from(faults, (fault) => `${label ?? 'A process'} (${name}): ${fault}`);
  const replaces = process.isWhole && faults.size === 0;
  // Such as the pipeline around an activity.
  if (flows.length === 0 && !replaces) return { input, records: 0, facts: {}, unread };
  const write = definitionWrite(name, flows, at);
  const stated = [
    ['label', label],
    ['owner', entity?.attributes.owner],
  ] as const;
  const attributes = stated.flatMap(([attribute, value]) =>
    value ? { node: name, name: attribute, value, at } : [],
  );
  return {
    input,
    records: 0,
    facts: { writes: [replaces ? write : partialWrite(write)], attributes },
    unread,
  };
}

export const ATLAS: Source = {
  format: 'atlas',
  recognises,
  async *read(files, context) {
    const entities = new Entities();
    for (const file of files) {
      const records = await inFile(file.input.path, () => load(file, entities));
      const unread =
        records === 0 ? ['It holds no entity or lineage in the form of version 2 of the API.'] : [];
      yield { input: file.input, records, facts: {}, unread };
    }
    for (const entity of entities.all()) {
      const facts = datasetFacts(entities, entity, context.at);
      const tagging = taggingOf(entities, entity, context.at);
      if (facts || tagging)
        yield {
          input: entity.origin.input,
          records: 0,
          facts: { ...facts, taggings: tagging ? [tagging] : [] },
          unread: [],
        };
    }
    const { all, loose } = new Processes(entities);
    for (const process of all.values()) yield await readingOf(process, context);
    for (const [input, count] of loose) {
      const sentence = `Relations that lead to an entity which no file of this import names: ${count}.`;
      yield { input, records: 0, facts: {}, unread: [sentence] };
    }
  },
};
