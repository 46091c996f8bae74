/** Reads `manifest.json`, of any version from 2 on. */
import { hash } from 'node:crypto';
import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { columnSpelling, foldCase } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { formatCount } from '@/lib/model/wording';
import type { Head } from '@/lib/sources/files/text';
import { metadata, optionalText, parsed, readArtifact } from './artifacts';
import { MAX_NODES, project, type Node, type Project } from './project';
import { snapshotColumns, snapshotConfig } from './snapshots';
import { tagPlaces, tagsIn } from './tags';

export interface Description {
  owner?: string;
  comment?: string;
  /** By case-folded name. */
  columns: Map<string, string>;
}

export interface Test {
  name: string;
  column: string | null;
  /** The ids of what it tests. */
  subjects: string[];
  onlyWarns: boolean;
}

export interface Exposure extends Omit<Description, 'columns'> {
  id: string;
  label: string;
  isModel: boolean;
  parents: string[];
}

export interface Manifest extends Project {
  generatedAt: Instant;
  invocation?: string;
  descriptions: Map<string, Description>;
  tests: Map<string, Test>;
  exposures: Exposure[];
  /** The parents of metrics and the like, through which an exposure may reach a model. */
  measures: Map<string, string[]>;
}

const manifestMetadata = metadata.extend({
  project_name: optionalText,
  project_id: optionalText,
  adapter_type: project.shape.adapter,
});

const dependent = z.object({ depends_on: z.object({ nodes: z.array(z.string()).nullish() }).nullish() });
const parentsOf = ({ depends_on }: z.infer<typeof dependent>): string[] => [...new Set(depends_on?.nodes)];

const described = tagPlaces.extend({ name: z.string().min(1), description: optionalText });

const relationEntry = described.extend({
  ...dependent.shape,
  resource_type: z.string(),
  original_file_path: z.string().nullish(),
  database: optionalText,
  schema: z.string().min(1),
  alias: optionalText,
  identifier: optionalText,
  language: optionalText,
  group: optionalText,
  compiled_code: optionalText,
  compiled_sql: optionalText,
  checksum: z.object({ checksum: z.string() }).nullish(),
  config: tagPlaces.extend({ ...snapshotConfig.shape, materialized: optionalText }).nullish(),
  columns: z.record(z.string(), described.extend({ config: tagPlaces.nullish() })).nullish(),
});
type RelationEntry = z.infer<typeof relationEntry>;

const testEntry = dependent.extend({
  name: z.string(),
  column_name: optionalText,
  attached_node: optionalText,
  config: z.object({ severity: optionalText }).nullish(),
  test_metadata: z.object({ kwargs: z.object({ model: z.unknown().optional() }).nullish() }).nullish(),
});

const exposureEntry = dependent.extend({
  name: z.string(),
  label: optionalText,
  type: optionalText,
  description: optionalText,
  owner: z.unknown().optional(),
});

const groupEntry = z.object({ name: z.string(), owner: z.unknown().optional() });

/** An owner is a text, a list of them, or has an `email` and a `name`. */
function ownerIn(owner: unknown): string | undefined {
  const [first]: unknown[] = [owner].flat();
  if (typeof first === 'string') return first.trim() || undefined;
  if (!(first instanceof Object)) return undefined;
  return ownerIn(Reflect.get(first, 'email')) ?? ownerIn(Reflect.get(first, 'name'));
}

const columnNamed = (name: string): string => columnSpelling(name).replace(/^"(.+)"$/s, '$1');

function typeOf({ resource_type, original_file_path, language }: RelationEntry): Node['type'] {
  // A model of another project has no file here.
  if (resource_type === 'source' || original_file_path === '') return 'source';
  if (resource_type === 'seed') return 'seed';
  return language === 'python' ? 'python' : 'sql';
}

function nodeOf(id: string, entry: RelationEntry): Node {
  const { config, database, schema } = entry;
  const type = typeOf(entry);
  const ofColumns = Object.values(entry.columns ?? {}).flatMap((column) =>
    tagsIn(column, column.config).map((tag) => ({ ...tag, column: columnNamed(column.name) })),
  );
  return {
    id,
    type,
    materialized: config?.materialized ?? '',
    file: entry.original_file_path ?? '',
    relation: [...(database ? [database] : []), schema, entry.alias ?? entry.identifier ?? entry.name],
    sql: type === 'sql' ? (entry.compiled_code ?? entry.compiled_sql) : undefined,
    addedColumns: entry.resource_type === 'snapshot' && config ? snapshotColumns(config) : undefined,
    checksum: entry.checksum?.checksum ?? '',
    parents: type === 'source' ? [] : parentsOf(entry),
    tags: [...tagsIn(entry, config).map((tag) => ({ ...tag, column: null })), ...ofColumns],
  };
}

function descriptionOf({ meta, config, source_meta, description, columns }: RelationEntry): Description {
  const comments = Object.values(columns ?? {}).flatMap(({ name, description }): [string, string][] =>
    description ? [[foldCase(columnNamed(name)), description]] : [],
  );
  return {
    owner: [config?.meta, meta, source_meta]
      .map((each) => ownerIn(each?.owner ?? each?.owners))
      .find(Boolean),
    comment: description,
    columns: new Map(comments),
  };
}

/** A test of relationships has two parents. Older versions name the tested one only in an argument. */
function testOf(entry: z.infer<typeof testEntry>): Test {
  const { name, column_name, attached_node, config, test_metadata } = entry;
  const argument = test_metadata?.kwargs?.model;
  const quoted = typeof argument === 'string' ? (argument.match(/(?<=')\w+(?=')/g) ?? []) : [];
  const parents = parentsOf(entry);
  const named = parents.filter((id) => id.endsWith(`.${quoted.join('.')}`));
  return {
    name,
    column: column_name ? columnNamed(column_name) : null,
    subjects: attached_node ? [attached_node] : named.length > 0 ? named : parents,
    onlyWarns: foldCase(config?.severity ?? '') === 'warn',
  };
}

/** Before version 10, a manifest has only the MD5 of its project's name. */
function projectName(ids: string[], digest: string | undefined): string | undefined {
  const packages = [...new Set(ids.map((id) => id.split('.')[1] ?? ''))];
  return packages.find((name) => hash('md5', name) === digest) ?? packages[0];
}

/** `hold` is told the size of what is kept. */
export async function readManifest(head: Head, hold: (characters: number) => void): Promise<Manifest> {
  const nodes = new Map<string, Node>();
  const descriptions = new Map<string, Description>();
  const tests = new Map<string, Test>();
  const exposures = new Map<string, Exposure>();
  const measures = new Map<string, string[]>();
  const groupOwners = new Map<string, string | undefined>();
  const members: [Description, group: string][] = [];

  function keep<Item>(map: Map<string, Item>, id: string, item: Item): void {
    map.set(id, item);
    hold(JSON.stringify(item).length);
    if (nodes.size + tests.size + exposures.size > MAX_NODES)
      throw new Problem('too_large', `it has over ${formatCount(MAX_NODES)} nodes.`);
  }
  function readNode(value: unknown, id: string): void {
    if (id.startsWith('test.')) return keep(tests, id, testOf(parsed(testEntry, value, id)));
    if (!/^(?:model|seed|snapshot|source)\./.test(id)) return;
    const entry = parsed(relationEntry, value, id);
    const description = descriptionOf(entry);
    keep(nodes, id, parsed(project.shape.nodes.element, nodeOf(id, entry), id));
    keep(descriptions, id, description);
    for (const comment of description.columns.values()) hold(comment.length);
    if (entry.group) members.push([description, entry.group]);
  }
  const readMeasure = (value: unknown, id: string): void =>
    keep(measures, id, parentsOf(parsed(dependent, value, id)));

  const small = await readArtifact(head, {
    nodes: readNode,
    sources: readNode,
    metrics: readMeasure,
    semantic_models: readMeasure,
    saved_queries: readMeasure,
    groups(value, id) {
      const { name, owner } = parsed(groupEntry, value, id);
      groupOwners.set(name, ownerIn(owner));
    },
    exposures(value, id) {
      const entry = parsed(exposureEntry, value, id);
      keep(exposures, id, {
        id,
        label: entry.label ?? entry.name,
        isModel: entry.type === 'ml',
        owner: ownerIn(entry.owner),
        comment: entry.description,
        parents: parentsOf(entry),
      });
    },
  });
  const stated = parsed(manifestMetadata, small.metadata, 'metadata');
  const name = stated.project_name ?? projectName([...nodes.keys()], stated.project_id);
  if (!name) throw new Error('it names no project, and has no models.');
  for (const [description, group] of members) description.owner ??= groupOwners.get(group);
  return {
    name,
    adapter: stated.adapter_type,
    generatedAt: stated.generated_at,
    invocation: stated.invocation_id,
    nodes: [...nodes.values()],
    exposures: [...exposures.values()],
    descriptions,
    tests,
    measures,
  };
}
