import type { Asking } from '@/lib/answers/asking';
import type { CheckInput, Unchecked } from '@/lib/answers/shapes/check';
import { groupBy } from '@/lib/model/multimap';
import { nodeKey } from '@/lib/model/names';
import { inDependencyOrder } from '@/lib/sources/sql/dependency-order';
import { targetOf } from '@/lib/sources/sql/files';
import type { Gap } from '@/lib/sql-lineage/lineage';
import { inWorker } from '@/lib/sql-reader/pool';
import { LiveTables } from './live-tables';
import { readProject, type ProjectChange } from './read-project';
import { isDefinition, isNameGap, isReplacingColumns, newNameOf, type Statement } from './statement';

/** The SQL of a pull request, read against the live schemas. */
export interface ProposedChange {
  tables: LiveTables;
  /** In the order in which they take effect. */
  statements: Statement[];
  unread: Unchecked[];
  hasSchema(dataset: string): boolean;
}

/** Of one table, the files that create, drop or rename it keep their order, and come before those that change it. */
function inOrderOfEffect(files: Statement[][]): Statement[] {
  const touches = files.flatMap((statements, file) =>
    statements.flatMap((statement) => {
      const to = newNameOf(statement);
      const isFirst = isDefinition(statement) || statement.kind === 'drop' || to !== undefined;
      return [statement.table ?? [], to ?? []].flat().map((name) => ({ key: nodeKey(name), file, isFirst }));
    }),
  );
  const earlier = files.map((): number[] => []);
  const last = new Map<string, number>();
  for (const [key, all] of groupBy(touches, (touch) => touch.key)) {
    const chain = [...new Set([...all.filter(({ isFirst }) => isFirst), ...all].map(({ file }) => file))];
    chain.slice(1).forEach((file, place) => earlier[file].push(chain[place]));
    last.set(key, chain[chain.length - 1]);
  }
  const starred = (file: number): number[] =>
    files[file].flatMap(({ passesOn }) =>
      passesOn.flatMap(({ dataset }) => last.get(nodeKey(dataset)) ?? []),
    );
  return inDependencyOrder(files.length, (file) => [...earlier[file], ...starred(file)]).flatMap(
    (file) => files[file],
  );
}

/** A name known only at run time that is not the table's may be that of a dropped column. */
const hasVagueColumn = ({ gaps }: Statement): boolean =>
  gaps.some(({ kind, dataset }) => kind === 'dynamic_sql' && dataset === undefined);

/** Whether it could take a column from a table that exists. */
function mayBreak(statement: Statement): boolean {
  const { kind, changes, ifNotExists } = statement;
  if (kind !== 'alter') return kind === 'drop' || (isDefinition(statement) && !ifNotExists);
  return (
    isReplacingColumns(statement) ||
    changes.some(({ change }) => change !== 'add_column') ||
    hasVagueColumn(statement)
  );
}

/** The gaps that hide which table a statement changes, or whether it changes one. */
function blindingGaps(statement: Statement): Gap[] {
  const { kind, gaps, table } = statement;
  if (kind === 'other') return gaps.filter(isNameGap);
  if (!mayBreak(statement)) return [];
  if (table === undefined) return gaps.filter((gap) => isNameGap(gap) || kind === 'drop');
  return kind === 'alter' ? gaps.filter(isNameGap) : [];
}

export async function readChange(question: Asking, input: CheckInput): Promise<ProposedChange> {
  const { files, catalog, schema, variables } = input;
  const options = { catalog, schema, variables };
  const surveyed = await inWorker(
    'surveyFiles',
    files.map(({ text }) => text),
    options,
  );
  const projects: ProjectChange[] = [];
  for (const project of input.projects) projects.push(await readProject(question, project, options));
  const models = projects.flatMap(({ statements }) => statements);
  const tables = await LiveTables.read(question, [
    ...surveyed.flatMap(({ needs }) => needs),
    ...models.flatMap(({ table, reads }) => [table ?? [], reads].flat().map(nodeKey)),
  ]);
  const { read, schemas } = await inWorker('readFiles', surveyed, { ...options, schemas: tables.schemas });

  const byFile = read.map(({ statements }, file) =>
    statements.map((statement, index): Statement => {
      const where = { file: files[file].path, line: statement.position.line };
      return { ...statement, where, index, table: targetOf(statement) };
    }),
  );
  const unread = read.flatMap(({ failures }, file) => [
    ...failures.map(({ position: { line, column }, message }) => ({
      file: files[file].path,
      line,
      message: `This could not be read, at column ${column}: ${message}`,
    })),
    ...byFile[file].flatMap((statement) =>
      blindingGaps(statement).map(({ message }) => ({ ...statement.where, message })),
    ),
  ]);
  const listed = models.flatMap((model) =>
    isDefinition(model) && model.allColumns ? (model.table ?? []) : [],
  );
  const defined = new Set([...Object.keys(schemas), ...listed].map(nodeKey));
  return {
    tables,
    statements: [...inOrderOfEffect(byFile), ...models],
    unread: [...unread, ...projects.flatMap((project) => project.unread)],
    hasSchema: (dataset) => defined.has(nodeKey(dataset)) || tables.named(dataset)?.schema !== undefined,
  };
}
