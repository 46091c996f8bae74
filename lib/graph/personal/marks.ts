/** What is said of columns and tables themselves: by tags, classification, masks, schemas and stewards. */
import { z } from 'zod';
import type { Moment } from '@/lib/graph/moment';
import { attributeNamed } from '@/lib/model/attributes';
import { groupBy } from '@/lib/model/multimap';
import { columnSpelling, foldCase } from '@/lib/model/names';
import type { Mark } from '@/lib/model/personal';
import { classesOf, classNamed } from '@/lib/model/tags';
import { HOUR, type Instant } from '@/lib/model/time';
import { unpack } from '@/lib/store/packed';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Decision } from './decision';
import { decisionsAt } from './decisions';
import { decryptingColumns } from './decryptions';
import type { Holders } from './holders';
import type { LineageGraph } from './lineage-graph';

/** One pass lists tags and schemas, but not in one instant. */
const SAME_LISTING = HOUR;

/** A mark is a discovery, so its holder is taken to have held the data from the beginning. */
export interface Seed {
  holder: number;
  className: string;
  mark: Mark;
  /** When the mark was taken off. */
  until: Instant;
}

export interface Marks {
  seeds: Seed[];
  masked: Set<number>;
  decisions: Map<number, Decision>;
  /** Columns that an earlier schema had, and the one of this time lacks. */
  dropped: Set<number>;
  /** Columns that make raw again what reaches them protected. */
  decrypting: Set<number>;
}

const schemaRow = z.object({ node_id: z.number(), value: z.string(), as_of: z.number() });
const markRow = schemaRow.extend({ name: z.string() });
type MarkName = 'table_tags' | 'column_tags' | 'column_classes' | 'column_masks';
type Version = z.infer<typeof schemaRow>;
type MarkVersion = z.infer<typeof markRow>;

interface Schema {
  as_of: Instant;
  keys: Set<string>;
}

/** For each dataset, the versions under its own name, or else those under one other name of the whole of it. */
function byDataset<Row extends Version>({ nodes }: LineageGraph, rows: Row[]): Map<number, Row[]> {
  const byNode = groupBy(
    rows.toSorted((a, b) => a.as_of - b.as_of),
    (row) => row.node_id,
  );
  const datasets = new Set([...byNode.keys()].map((node) => nodes.canonical[node]));
  return new Map(
    [...datasets].map((dataset) => {
      const speaker = nodes.members(dataset).find((id) => byNode.has(id) && nodes.part(id) === 'whole');
      return [dataset, byNode.get(speaker ?? dataset) ?? []];
    }),
  );
}

function schemaOf({ value, as_of }: Version): Schema {
  return { as_of, keys: new Set(unpack(value).map(([, name]) => foldCase(columnSpelling(name)))) };
}

/** When a column that lost a mark at some time ceased to count as marked. One that was dropped keeps it. */
function unmarkedAt(schemas: Schema[], key: string, time: Instant): Instant {
  const place = schemas.findLastIndex(({ as_of }) => as_of <= time + SAME_LISTING);
  if (place < 0 || schemas[place].keys.has(key)) return time;
  return schemas.slice(place).find(({ keys }) => keys.has(key))?.as_of ?? Infinity;
}

function columnSeeds(
  holders: Holders,
  versions: MarkVersion[],
  schemas: Schema[],
  tagKeys: readonly string[],
): Seed[] {
  const seeds = new Map<string, Seed>();
  versions.forEach(({ node_id, name, value }, place) => {
    const next = versions.at(place + 1);
    for (const [spelt, tag, tagValue] of unpack(value)) {
      const column = columnSpelling(spelt);
      const isTag = attributeNamed(name) === 'column_tags';
      for (const className of isTag
        ? classesOf({ name: tag, value: tagValue }, tagKeys)
        : [classNamed(tag)]) {
        const holder = holders.number(node_id, column);
        const until = next ? unmarkedAt(schemas, foldCase(column), next.as_of) : Infinity;
        seeds.set(`${holder} ${className}`, {
          holder,
          className,
          mark: isTag ? 'tag' : 'classification',
          until,
        });
      }
    }
  });
  return [...seeds.values()];
}

/** Whether nothing personal gets into the column. */
export function stopsFlow(decision: Decision | undefined): boolean {
  return (
    decision?.isDue === false && (decision.verdict === 'anonymised' || decision.verdict === 'not_personal')
  );
}

export function protects(decision: Decision | undefined): boolean {
  return decision?.isDue === false && decision.verdict === 'protected';
}

export async function readMarks(
  lineage: LineageGraph,
  holders: Holders,
  { moment, at, tagKeys }: { moment: Moment; at: Instant; tagKeys: readonly string[] },
): Promise<Marks> {
  const { engine } = lineage.store;
  const parameters = { at, version: moment.version };
  const [marked, listed, decided, decrypting] = await Promise.all([
    queryAll(engine, statement('queries/personal/marks'), parameters, markRow),
    queryAll(engine, statement('queries/personal/schemas'), parameters, schemaRow),
    decisionsAt(lineage, moment, at, engine),
    decryptingColumns(lineage, holders, { moment, at }),
  ]);
  const named = groupBy(marked, (row) => row.name);
  // Each author's tags have a history of their own.
  const versionsOf = (name: MarkName): [number, MarkVersion[]][] =>
    [...named]
      .flatMap(([stored, rows]) => (attributeNamed(stored) === name ? [...byDataset(lineage, rows)] : []))
      .filter(([, versions]) => versions.length > 0);
  const latestOf = (name: MarkName): [number, string[]][] =>
    versionsOf(name).flatMap(([, versions]) => {
      const { node_id, value } = versions[versions.length - 1];
      return unpack(value).map((fields): [number, string[]] => [node_id, fields]);
    });

  const schemas = new Map([...byDataset(lineage, listed)].map(([node, rows]) => [node, rows.map(schemaOf)]));
  const decisions = new Map(decided.map((each) => [holders.number(each.node, each.column), each]));
  const seeds: Seed[] = [
    ...(['column_tags', 'column_classes'] as const)
      .flatMap(versionsOf)
      .flatMap(([node, versions]) => columnSeeds(holders, versions, schemas.get(node) ?? [], tagKeys))
      .filter(({ mark, holder }) => mark === 'tag' || !stopsFlow(decisions.get(holder))),
    ...latestOf('table_tags').flatMap(([node, [, name, value]]) =>
      classesOf({ name, value }, tagKeys).map((className): Seed => {
        return {
          holder: holders.whole(moment.canonical[node]),
          className,
          mark: 'table_tag',
          until: Infinity,
        };
      }),
    ),
    ...[...decisions].flatMap(([holder, { classes }]) =>
      classes.map((className): Seed => ({ holder, className, mark: 'decision', until: Infinity })),
    ),
  ];
  const masked = new Set(
    latestOf('column_masks').map(([node, [column]]) => holders.number(node, columnSpelling(column))),
  );

  const dropped = new Set<number>();
  for (const [node, versions] of schemas) {
    const present = versions.at(-1)?.keys ?? new Set();
    // A column that was renamed lives on under its new name.
    const lost = new Set(versions.flatMap(({ keys }) => [...keys].filter((key) => !present.has(key))));
    for (const key of lost) dropped.add(holders.number(node, key));
    if (lost.size > 0) for (const key of present) dropped.delete(holders.number(node, key));
  }
  for (const { holder } of seeds) {
    const loose = holders.looseColumn(holder);
    const present = loose && schemas.get(moment.canonical[loose.node])?.at(-1);
    if (present && !present.keys.has(foldCase(loose.column))) dropped.add(holder);
  }
  for (const [holder, decision] of decisions)
    if (protects(decision) || stopsFlow(decision)) decrypting.delete(holder);
  return { seeds, masked, decisions, dropped, decrypting };
}
