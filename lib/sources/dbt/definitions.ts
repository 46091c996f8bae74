/** What one manifest says: its models' lineage, its exposures, and how it describes them. */
import { noFacts, type Flow } from '@/lib/model/facts';
import { foldCase, nodeKey } from '@/lib/model/names';
import { formatTime, type Instant } from '@/lib/model/time';
import { listOfFew } from '@/lib/model/wording';
import { datasetFlow } from '@/lib/sources/mappings';
import { definitionWrite, type Context, type Reading } from '@/lib/sources/source';
import { flowsOf } from '@/lib/sources/sql/flows';
import { withoutSecrets } from '@/lib/sources/sql/secrets';
import type { Bundle } from './bundles';
import type { Catalog } from './companions';
import { Deriver } from './derive';
import { digestOf, type ProjectGraph } from './graph';
import type { Description, Exposure, Manifest } from './manifest';
import { refuseMove } from './moves';
import { kindOf } from './names';
import { isBuilt, isEphemeral, type Node } from './project';
import {
  emptyVersion,
  endings,
  isUnchanged,
  modelOf,
  readVersion,
  storedVersion,
  timeFor,
  type Dated,
  type Version,
} from './versions';

const NODES_PER_READING = 200;
const NAMED_MODELS = 5;

type Part = Omit<Reading, 'input'>;

const some = (labels: string[]): string => listOfFew(labels, NAMED_MODELS);

function digestOfAll({ nodes, descriptions, exposures }: Manifest, catalog: Catalog['entries']): string {
  const ofNodes = nodes.map((node) => {
    const description = descriptions.get(node.id);
    return digestOf([node, description, [...(description?.columns ?? [])], catalog.get(node.id)]);
  });
  return digestOf([ofNodes, exposures]);
}

class Definer {
  private facts = noFacts();
  private unread: string[] = [];
  private readonly uncompiled = { kept: [] as string[], vague: [] as string[] };
  /** By `nodeKey`, since a source may be a seed too. */
  private readonly described = new Set<string>();

  constructor(
    private readonly manifest: Manifest,
    private readonly graph: ProjectGraph,
    private readonly catalog: Catalog['entries'],
    private readonly deriver: Deriver,
    private readonly earlier: Version,
    readonly version: Version,
    private readonly at: Instant,
  ) {}

  take(records: number): Part {
    const part = { records, facts: this.facts, unread: this.unread };
    [this.facts, this.unread] = [noFacts(), []];
    return part;
  }

  private describe(node: string, said: Omit<Description, 'columns'> | undefined): void {
    for (const name of ['owner', 'comment'] as const) {
      const [value, key] = [said?.[name], nodeKey(node)];
      if (value === undefined || this.described.has(`${name} ${key}`)) continue;
      this.described.add(`${name} ${key}`);
      this.version[name].push(key);
      const { author: by } = this.graph.names;
      this.facts.attributes.push({ node, name, by, value: withoutSecrets(value), at: this.at });
    }
  }

  /** The SQL is newer than the catalog, which is of the tables as they were last built. */
  private addSchema(node: Node, isDerived: boolean): void {
    const dataset = this.graph.datasetOf(node);
    const listed = this.catalog.get(node.id);
    const schema = isDerived ? this.deriver.schemaOf(node) : listed;
    if (!schema || this.described.has(`columns ${nodeKey(dataset)}`)) return;
    this.described.add(`columns ${nodeKey(dataset)}`);
    const comments = new Map(listed?.map(({ name, comment }) => [foldCase(name), comment]));
    const documented = this.manifest.descriptions.get(node.id)?.columns;
    schema.forEach(({ name: column, type = null }, position) => {
      const text = documented?.get(foldCase(column)) ?? comments.get(foldCase(column));
      const comment = text === undefined ? null : withoutSecrets(text);
      this.facts.columns.push({ dataset, column, position, type, comment, at: this.at });
    });
  }

  /** Gives whether its SQL lists all its columns. */
  private async addModel(node: Node): Promise<boolean> {
    const { graph, at } = this;
    const { names } = graph;
    const [process, label, model] = [names.process(node.id), names.label(node.id), modelOf(graph, node)];
    const before = this.earlier.models.get(nodeKey(process));
    const isUncompiled = node.type === 'sql' && node.sql === undefined;
    this.facts.attributes.push({ node: process, name: 'label', value: label, at: 0 });
    this.describe(process, { owner: this.manifest.descriptions.get(node.id)?.owner });
    if (names.isHome)
      this.facts.attributes.push({ node: model.dataset, name: 'kind', value: kindOf(node), at });
    if (isUncompiled && before?.sql !== undefined && isUnchanged(before, model)) {
      this.version.models.set(nodeKey(process), before);
      this.uncompiled.kept.push(label);
      return false;
    }
    this.version.models.set(nodeKey(process), model);
    const { derivation, allColumns } = await this.deriver.derive(node);
    const flows = flowsOf(model.dataset, derivation);
    const stated = node.type === 'seed' ? flows.filter(({ kind }) => kind === 'write') : flows;
    this.facts.writes.push(definitionWrite(process, stated, at));
    if (isUncompiled) this.uncompiled.vague.push(label);
    else for (const gap of derivation.gaps) this.unread.push(`${label}: ${gap}`);
    return allColumns;
  }

  async addNode(node: Node): Promise<void> {
    if (isEphemeral(node)) return;
    this.addSchema(node, isBuilt(node) && (await this.addModel(node)));
    this.describe(this.graph.datasetOf(node), this.manifest.descriptions.get(node.id));
  }

  addExposure(exposure: Exposure): void {
    const { graph, facts, at } = this;
    const target = graph.names.exposure(exposure.id);
    const reads = graph.datasetsUnder(exposure.parents).map((source): Flow => {
      return datasetFlow('read', source, target);
    });
    this.version.exposures.push(nodeKey(target));
    facts.writes.push(definitionWrite(target, reads, at));
    facts.attributes.push(
      { node: target, name: 'label', value: exposure.label, at },
      { node: target, name: 'kind', value: exposure.isModel ? 'model' : 'dashboard', at },
    );
    this.describe(target, exposure);
  }

  async finish(): Promise<void> {
    const { graph, at } = this;
    const { kept, vague } = this.uncompiled;
    for (const [dataset, tags] of await this.deriver.tags()) {
      this.version.tags.set(dataset, digestOf(tags));
      this.facts.taggings.push({ dataset, by: graph.names.author, tags, at });
    }
    const advice = 'Run `dbt compile`, and import its manifest.';
    if (vague.length > 0)
      this.unread.push(`There is no compiled SQL, and so only table lineage, for ${some(vague)}. ${advice}`);
    if (kept.length > 0)
      this.unread.push(
        `There is no compiled SQL for ${some(kept)}. Their files are unchanged, so their lineage stays.`,
      );
  }
}

/** `known` has the versions that this import has stated of the project, and gets this one. */
export async function* definitionsIn(
  manifest: Bundle['manifest'],
  graph: ProjectGraph,
  catalog: Catalog['entries'],
  context: Context,
  known: Dated[],
): AsyncGenerator<Part> {
  const { container, author, project } = graph.names;
  const version = emptyVersion(digestOfAll(manifest, catalog));
  const wanted = context.isDated ? context.at : Math.min(manifest.generatedAt, context.at);
  const stored = [...(await context.definitionsOf(container, wanted)), ...known].sort((a, b) => a.at - b.at);
  const at = timeFor(version.digest, wanted, stored);
  const last = stored.findLast((each) => each.at <= at);
  const next = stored.find((each) => each.at > at);
  const earlier = readVersion(last);
  // A move after this very manifest was allowed when it was stored.
  for (const other of earlier.digest === version.digest ? [last] : [last, next])
    if (other) refuseMove(manifest.input.path, graph, other, context.defaults);

  const deriver = await Deriver.of(graph, context, catalog);
  const definer = new Definer(manifest, graph, catalog, deriver, earlier, version, at);
  for (let start = 0; start < graph.nodes.length; start += NODES_PER_READING) {
    if (start > 0)
      context.progress(`Read ${start} of the ${graph.nodes.length} models and sources of ${project}`);
    const nodes = graph.nodes.slice(start, start + NODES_PER_READING);
    for (const node of nodes) await definer.addNode(node);
    yield definer.take(nodes.length);
  }
  for (const exposure of manifest.exposures) definer.addExposure(exposure);
  await definer.finish();
  yield definer.take(manifest.exposures.length);

  const value = storedVersion(version);
  known.push({ at, value });
  const ended = endings(earlier, version, author, at);
  ended.attributes.push({ node: container, name: 'definition', value, at });
  // A project that has lost all its models says something too.
  yield { records: graph.nodes.length === 0 ? ended.writes.length : 0, facts: ended, unread: [] };
  if (!next) return;
  const remark = `A later manifest of ${project} is stored, so this one holds only until ${formatTime(next.at)}.`;
  yield { records: 0, facts: endings(version, readVersion(next), author, next.at), unread: [remark] };
}
