/** Reads a project's SQL, each model with the columns that its parents give. */
import { addTo } from '@/lib/model/multimap';
import { distinctNames, foldCase, nodeKey } from '@/lib/model/names';
import { marksPersonalData } from '@/lib/model/tags';
import type { Context } from '@/lib/sources/source';
import { deriveQuery, type ForeignStatement } from '@/lib/sources/sql/foreign';
import type { SchemaColumn } from '@/lib/sql-lineage/lineage';
import type { ProjectGraph } from './graph';
import { isEphemeral, type Node, type NodeTag } from './project';

type Schemas = Record<string, SchemaColumn[]>;

const NO_SQL: Record<Node['type'], string[]> = {
  sql: ['The manifest has no compiled SQL for it. Run `dbt compile`.'],
  python: ['It is a Python model, so its columns are not traced.'],
  seed: [],
  source: [],
};

export class Deriver {
  /** By `nodeKey`. Null where the store has been asked in vain. */
  private readonly schemas = new Map<string, SchemaColumn[] | null>();

  private constructor(
    private readonly graph: ProjectGraph,
    private readonly context: Pick<Context, 'readSql' | 'schemasOf'>,
    private readonly catalog: Map<string, SchemaColumn[]>,
  ) {}

  /** `catalog` has columns by a node's id. */
  static async of(
    graph: ProjectGraph,
    context: Deriver['context'],
    catalog = new Map<string, SchemaColumn[]>(),
  ): Promise<Deriver> {
    const deriver = new Deriver(graph, context, catalog);
    const relations = graph.nodes.filter((node) => !isEphemeral(node));
    await deriver.schemasOf(relations.map((node) => graph.datasetOf(node)));
    for (const node of relations) deriver.learn(node, catalog.get(node.id));
    return deriver;
  }

  private learn(node: Node, columns: SchemaColumn[] | undefined): void {
    if (columns) this.schemas.set(nodeKey(this.graph.datasetOf(node)), columns);
  }

  schemaOf(node: Node): SchemaColumn[] | undefined {
    return this.schemas.get(nodeKey(this.graph.datasetOf(node))) ?? undefined;
  }

  private readonly schemasOf = async (datasets: string[]): Promise<Schemas> => {
    const keys = datasets.map(nodeKey);
    const missing = keys.filter((key) => !this.schemas.has(key));
    const stored = missing.length > 0 ? await this.context.schemasOf(missing) : {};
    for (const key of missing) this.schemas.set(key, stored[key] ?? null);
    return Object.fromEntries(keys.map((key) => [key, this.schemas.get(key)]).filter(([, known]) => known));
  };

  private query(node: Node, sql: string): Promise<ForeignStatement> {
    const { names } = this.graph;
    const text = node.addedColumns ? `SELECT *, ${node.addedColumns} FROM (\n${sql}\n) snapshot_query` : sql;
    return deriveQuery(
      text,
      { dialect: names.dialect, nameOf: (parts) => names.datasetIn(node, parts) },
      { readSql: this.context.readSql, schemasOf: this.schemasOf },
      this.catalog.get(node.id)?.map(({ name }) => name),
    );
  }

  /** A cast says the type that the table will have, and otherwise it keeps the one that it has. */
  private learnFrom(node: Node, { allColumns, derivation }: ForeignStatement): void {
    if (!allColumns || isEphemeral(node)) return;
    const types = new Map(this.schemaOf(node)?.map(({ name, type }) => [foldCase(name), type]));
    this.learn(
      node,
      derivation.columns.map(({ name, type }) => ({ name, type: type ?? types.get(foldCase(name)) })),
    );
  }

  /** Call it for parents first. With a gap, the node may take anything from any parent. */
  async derive(node: Node): Promise<ForeignStatement> {
    const dataset = this.graph.datasetOf(node);
    const isOwn = (name: string): boolean => nodeKey(name) === nodeKey(dataset);
    const derivation = { columns: [], steps: [], uses: [], reads: [], gaps: NO_SQL[node.type] };
    let read: ForeignStatement = { kind: 'other', derivation, allColumns: false, passesOn: [] };
    if (node.sql !== undefined) {
      const wasKnown = this.schemaOf(node) !== undefined;
      read = await this.query(node, node.sql);
      this.learnFrom(node, read);
      // An incremental model reads itself, and only now has a schema.
      if (!wasKnown && this.schemaOf(node) && read.derivation.reads.some(isOwn))
        read = await this.query(node, node.sql);
    }
    const { reads, gaps } = read.derivation;
    if (gaps.length === 0) return read;
    const all = [...reads, ...this.graph.datasetsUnder(node.parents)];
    return { ...read, derivation: { ...read.derivation, reads: distinctNames(all) } };
  }

  /**
   * An ephemeral model has no dataset to tag. What it marks as personal goes to the columns that the value comes
   * from, so that a hash further on still protects it; or failing that, to the whole of the models that hold it.
   */
  private async lentTags(node: Node): Promise<[string, NodeTag][]> {
    const marks = node.tags.filter((tag) => marksPersonalData(tag));
    if (marks.length === 0) return [];
    const { columns } = (await this.derive(node)).derivation;
    return marks.flatMap((tag): [string, NodeTag][] => {
      const sources = columns.find(({ name }) => foldCase(name) === foldCase(tag.column ?? ''))?.sources;
      if (sources?.length) return sources.map(({ dataset, column }) => [dataset, { ...tag, column }]);
      return this.graph
        .holdersOf(node.id)
        .map((each) => [this.graph.datasetOf(each), { ...tag, column: null }]);
    });
  }

  /** By `nodeKey`, since a seed may be a source too. Call it after the models have been derived. */
  async tags(): Promise<Map<string, NodeTag[]>> {
    const tags = new Map<string, NodeTag[]>();
    for (const node of this.graph.nodes) {
      const own = isEphemeral(node)
        ? await this.lentTags(node)
        : node.tags.map((tag) => [this.graph.datasetOf(node), tag] as const);
      for (const [dataset, tag] of own) addTo(tags, nodeKey(dataset), tag);
    }
    return tags;
  }
}
