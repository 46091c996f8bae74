/** What Unity Catalog cannot see of the sample: OpenLineage events of outside jobs, and declared edges. */
import { isCatalogName } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import type { ColumnRef, Lakehouse, Table } from './lakehouse';
import { isSeenByCatalog } from './lineage-rows';
import type { SampleRun } from './schedule';
import { idOf, runIdOf, workspaceOf } from './workspaces';

const PRODUCER = 'https://example.com/headwater/sample';
const SCHEMA_URL = 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent';

function identifierOf(dataset: string): object {
  if (isCatalogName(dataset)) return { namespace: 'unitycatalog://engineering.example.com', name: dataset };
  const cut = dataset.indexOf('/', dataset.indexOf('://') + 3);
  return { namespace: dataset.slice(0, cut), name: dataset.slice(cut + 1) };
}

function inputField({ dataset, column }: ColumnRef, transformation: object): object {
  return { ...identifierOf(dataset), field: column, transformations: [transformation] };
}

function outputOf(table: Table, daysAgo: number): object {
  const fields = table.columns.map(({ name, sources, how }) => {
    const masking = how === 'MASKED';
    const transformation = { type: 'DIRECT', subtype: masking ? 'TRANSFORMATION' : how, masking };
    return [name, { inputFields: sources.map((source) => inputField(source, transformation)) }];
  });
  const dataset = table.rowsBy.map((source) => inputField(source, { type: 'INDIRECT', subtype: source.use }));
  const overwrites = (table.statement ?? 'REPLACE') === 'REPLACE';
  const assertions = table.tests?.map(({ failed = [], ...test }) => ({
    ...test,
    success: !failed.includes(daysAgo),
  }));
  return {
    ...identifierOf(table.name),
    facets: {
      columnLineage: { fields: Object.fromEntries(fields), dataset },
      ...(overwrites && { lifecycleStateChange: { lifecycleStateChange: 'OVERWRITE' } }),
      ...(assertions && { dataQualityAssertions: { assertions } }),
    },
  };
}

export function runEvents(runs: SampleRun[]): object[] {
  return runs
    .filter(({ process }) => process.kind === 'outside' && !process.unreported)
    .flatMap((run) => {
      const [namespace, name] = run.process.name.split('/');
      const common = {
        producer: PRODUCER,
        schemaURL: SCHEMA_URL,
        run: { runId: runIdOf(run) },
        job: { namespace, name },
      };
      const tables = run.writes.map(({ table }) => table);
      return [
        { eventType: 'START', eventTime: formatTime(run.startedAt), ...common },
        {
          eventType: run.failed ? 'FAIL' : 'COMPLETE',
          eventTime: formatTime(run.endedAt),
          ...common,
          inputs: [...new Set(tables.flatMap(({ inputs }) => inputs))].map(identifierOf),
          outputs: tables.map((table) => outputOf(table, run.daysAgo)),
        },
      ];
    });
}

/** The topics that pipelines read, and the features of models. */
export function declaredEdges({ processes }: Lakehouse): object[] {
  const edge = (source: ColumnRef, target: string, column: string | null): object => ({
    source_dataset: source.dataset,
    source_column: source.column,
    target_dataset: target,
    target_column: column,
    kind: column === null ? 'read' : 'direct',
  });
  return processes.flatMap((process) => {
    if (process.kind === 'outside') return [];
    if (process.kind === 'model') {
      return process.reads.map((source) =>
        edge(source, `model://${workspaceOf(process)}/${idOf(process)}`, null),
      );
    }
    return process.tables.flatMap((table) =>
      table.columns.flatMap(({ name, sources }) =>
        sources
          .filter(({ dataset }) => !isSeenByCatalog(dataset))
          .map((source) => edge(source, table.name, name)),
      ),
    );
  });
}

export function declaredAliases({ tables }: Lakehouse): object[] {
  return [...tables.values()].flatMap(({ name, renamed = {} }) =>
    Object.entries(renamed).map(([alias_column, column]) => ({
      alias: name,
      dataset: name,
      alias_column,
      column,
    })),
  );
}
