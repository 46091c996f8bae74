/** A dbt project as the statements that would bring the live tables to it. Only what differs from its last import is read. */
import type { Asking } from '@/lib/answers/asking';
import { MAX_CHECKED_FILES, type CheckInput, type Unchecked, type Where } from '@/lib/answers/shapes/check';
import { Problem } from '@/lib/model/errors';
import { foldCase, nodeKey } from '@/lib/model/names';
import { formatCount } from '@/lib/model/wording';
import { Deriver } from '@/lib/sources/dbt/derive';
import { digestOf, ProjectGraph } from '@/lib/sources/dbt/graph';
import { kindOf } from '@/lib/sources/dbt/names';
import { isBuilt, isEphemeral, type Node } from '@/lib/sources/dbt/project';
import { isUnchanged, modelOf, readVersion, type Version } from '@/lib/sources/dbt/versions';
import type { SqlDefaults } from '@/lib/sources/sql/defaults';
import type { ForeignStatement } from '@/lib/sources/sql/foreign';
import type { StatementLineage } from '@/lib/sql-lineage/lineage';
import { inWorker } from '@/lib/sql-reader/pool';
import { readDefinitions } from '@/lib/store/definitions';
import { LiveTables } from './live-tables';
import type { Statement } from './statement';

export interface ProjectChange {
  statements: Statement[];
  unread: Unchecked[];
}

const NOT_COMPILED =
  'The manifest was only parsed, so what its macros and variables change is unknown. Run `dbt compile`.';

function statementOn(table: string, where: Where, said: Partial<StatementLineage>): Statement {
  return {
    position: { start: 0, end: 0, line: 1, column: 1 },
    kind: 'alter',
    target: { dataset: table },
    replaces: false,
    conditional: false,
    allColumns: true,
    ...{ columns: [], passesOn: [], steps: [], uses: [], reads: [], named: [] },
    ...{ expectations: [], changes: [], gaps: [] },
    ...said,
    where,
    index: 0,
    table,
    isModel: true,
  };
}

function definitionOf(table: string, node: Node, { lineage, derivation }: ForeignStatement): Statement {
  const gaps = derivation.gaps.map((message) => ({ kind: 'unsupported' as const, message }));
  const said: Partial<StatementLineage> = {
    ...(lineage ?? { gaps, allColumns: false }),
    reads: derivation.reads,
    kind: 'create',
    target: { dataset: table, kind: kindOf(node) },
    replaces: true,
  };
  return statementOn(table, { file: node.file, line: 1 }, said);
}

/** Without what the reader may not see, or a guess at hidden SQL or tags could be tested against its digest. */
async function lastImport({ lineage, moment, at }: Asking, { names }: ProjectGraph): Promise<Version> {
  const stored = await readDefinitions(lineage.store, moment.version, names.container, at);
  const version = readVersion(stored.findLast((each) => each.at <= at));
  const shown = <Value>(map: Map<string, Value>): Map<string, Value> =>
    new Map([...map].filter(([name]) => lineage.nodes.find(name).length > 0));
  return { ...version, models: shown(version.models), tags: shown(version.tags) };
}

export async function readProject(
  question: Asking,
  project: CheckInput['projects'][number],
  defaults: SqlDefaults,
): Promise<ProjectChange> {
  const graph = new ProjectGraph(project, defaults);
  const manifest = { file: project.path, line: 1 };
  const [live, deriver] = await Promise.all([
    lastImport(question, graph),
    Deriver.of(graph, {
      readSql: (text, options) => inWorker('readSql', text, options),
      schemasOf: async (datasets) => (await LiveTables.read(question, datasets.map(nodeKey))).schemas,
    }),
  ]);
  const { statements, unread }: ProjectChange = { statements: [], unread: [] };
  const queries = graph.nodes.filter((node) => node.type === 'sql');
  const isParsedOnly = queries.length > 0 && queries.every(({ sql }) => sql === undefined);
  if (isParsedOnly) unread.push({ ...manifest, message: NOT_COMPILED });

  /** The ids of the nodes whose columns change, so that a `*` over them does too. */
  const reshaped = new Set<string>();
  const shapeOf = (node: Node): string => foldCase(`${deriver.schemaOf(node)?.map(({ name }) => name)}`);
  for (const node of graph.nodes) {
    const isReached = node.parents.some((id) => reshaped.has(id));
    if (isEphemeral(node) && isReached) reshaped.add(node.id);
    if (!isBuilt(node)) continue;
    const model = modelOf(graph, node);
    const before = live.models.get(nodeKey(graph.names.process(node.id)));
    if (isUnchanged(before, model) && !(isReached && node.sql !== undefined)) continue;
    if (statements.length === MAX_CHECKED_FILES) {
      const most = `${formatCount(MAX_CHECKED_FILES)} changed models at most`;
      throw new Problem('too_large', `One check takes ${most}. Import the manifest that is live first.`);
    }
    const shape = shapeOf(node);
    const read = await deriver.derive(node);
    if (shapeOf(node) !== shape) reshaped.add(node.id);
    const statement = definitionOf(model.dataset, node, read);
    if (node.type !== 'sql' || read.kind === 'query') statements.push(statement);
    else if (!isParsedOnly) unread.push({ ...statement.where, message: read.derivation.gaps.join(' ') });
  }

  // dbt leaves the table of a removed model behind, but nothing fills it any more.
  const relations = new Map(
    graph.nodes.flatMap((node) => (isEphemeral(node) ? [] : [[nodeKey(graph.datasetOf(node)), node]])),
  );
  for (const { dataset } of live.models.values())
    if (!relations.has(nodeKey(dataset))) statements.push(statementOn(dataset, manifest, { kind: 'drop' }));
  for (const [dataset, all] of await deriver.tags()) {
    if (live.tags.get(dataset) === digestOf(all)) continue;
    const tags = all.map(({ column, ...tag }) => ({ ...tag, column: column ?? undefined }));
    const file = relations.get(dataset)?.file || project.path;
    statements.push(statementOn(dataset, { file, line: 1 }, { tags }));
  }
  return { statements, unread };
}
