/** Where the rows of a model's tables come from. */
import type { Allowance } from '@/lib/sources/bi/allowance';
import { connectionIn, locationName, type Connection } from '@/lib/sources/bi/connection';
import { unknown } from '@/lib/sources/bi/trail';
import type { Context } from '@/lib/sources/source';
import { queried, tableAt } from './m/connectors';
import { Queries } from './m/evaluate';
import {
  merged,
  opaqueTable,
  scalar,
  tableOf,
  trailOf,
  wholeTable,
  type Table,
  type Value,
} from './m/values';
import type { DataSource, Model, ModelTable, Partition } from './model';

const PROTOCOLS = new Map([
  ['tds', 'mssql'],
  ['oracle', 'oracle'],
  ['postgresql', 'postgres'],
  ['mysql', 'mysql'],
  ['db2', 'db2'],
  ['teradata', 'teradata'],
]);

function connectionOf({
  connectionString,
  provider,
  connectionDetails: details,
}: DataSource): Connection | undefined {
  if (connectionString !== undefined) return connectionIn(connectionString, provider);
  const [system, server] = [PROTOCOLS.get(details?.protocol ?? ''), details?.address?.server];
  return system && server ? { system, server, database: details?.address?.database } : undefined;
}

export class Partitions {
  private readonly queries: Queries;

  constructor(
    model: Model,
    private readonly context: Context,
    private readonly allowance: Allowance,
  ) {
    const queries = (this.queries = new Queries(context, allowance));
    for (const table of model.tables) queries.define(table.name, () => this.read(table));
    for (const { name, expression } of model.expressions)
      queries.define(name, () => queries.evaluate(name, expression));
    for (const source of model.dataSources) {
      const connection = connectionOf(source);
      const other = scalar(unknown(`the data source ${source.name} is of a kind that is not followed.`));
      queries.define(source.name, async () => (connection ? { is: 'place', connection, levels: [] } : other));
    }
  }

  async of(table: ModelTable): Promise<Table> {
    return tableOf(await this.read(table));
  }

  private async read({ name, partitions, refreshPolicy }: ModelTable): Promise<Value> {
    // The partitions of an incremental refresh are all cut from one query.
    if (refreshPolicy?.sourceExpression) return this.queries.evaluate(name, refreshPolicy.sourceExpression);
    const values: Value[] = [];
    for (const { source } of partitions) values.push(await this.partition(name, source));
    if (values.length === 0) return scalar(unknown('it has no partition, so its source is unknown.'));
    const { context, allowance } = this;
    return values.length === 1 ? values[0] : merged(values.map(tableOf), { step: name, context, allowance });
  }

  private async partition(name: string, source: Partition['source']): Promise<Value> {
    const { type, expression, query, entityName = name, schemaName } = source;
    if (expression !== undefined) return this.queries.evaluate(name, expression);
    const origin = source.expressionSource ?? source.dataSource;
    if (origin === undefined)
      return scalar(unknown(`a partition of the kind ${type ?? 'none'} is not followed.`));
    const at = await this.queries.named(origin);
    const parts = schemaName ? [schemaName, entityName] : [entityName];
    if (at.is === 'place')
      return query === undefined
        ? tableAt(at.connection, parts, this.context)
        : queried(at.connection, query, this.context);
    if (at.is === 'table' && at.folder !== undefined)
      return wholeTable(locationName([at.folder, 'Tables', ...parts].join('/')));
    return opaqueTable(unknown(`it is not known what ${origin} connects to.`, [trailOf(at)]));
  }
}
