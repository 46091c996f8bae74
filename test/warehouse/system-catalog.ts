/** Stands in for Databricks' system tables: views with their names and types, over rows that a test gives. */
import { quoteIdentifier } from '@/lib/model/names';
import { SYSTEM_TABLES, type SystemTable } from '@/lib/model/system-tables';
import { formatTime } from '@/lib/model/time';
import { typedColumns } from '@/lib/store/databricks/typed-columns';
import type { Engine, Row } from '@/lib/store/engine';
import { SOURCE_TABLES, type TableName } from '@/lib/sync/poll/source-tables';
import type { SystemRow } from '@/test/support/system-rows';

/** The group that every identity is in. */
export const EVERYONE = 'account users';

export const onWorkspace = process.env.HEADWATER_TEST_WORKSPACE === '1';

const SOURCE_NAMES: Partial<Record<SystemTable, TableName>> = {
  query_history: 'history',
  job_runs: 'job_run_timeline',
  pipeline_updates: 'pipeline_update_timeline',
  workspaces: 'workspaces_latest',
};

const NESTED_TYPES = {
  entity_metadata: { databricks: 'STRUCT<genie_space_id: STRING>', duckdb: '{"genie_space_id": "VARCHAR"}' },
  full_refresh_selection: { databricks: 'ARRAY<STRING>', duckdb: '["VARCHAR"]' },
};

function tableOf({ table, row }: SystemRow): TableName {
  if (table !== 'lineage') return SOURCE_NAMES[table] ?? (table as TableName);
  return (row.source_column_name ?? row.target_column_name) ? 'column_lineage' : 'table_lineage';
}

export class SystemCatalog {
  private readonly rows = new Map<TableName, Row[]>();

  private constructor(
    private readonly engine: Engine,
    /** As `HEADWATER_SOURCE_CATALOGS` names it. */
    readonly name: string,
  ) {}

  /** A catalog gets the schemas that `system` has; a `catalog.schema` must exist, and gets every view. */
  static async create(engine: Engine, name: string): Promise<SystemCatalog> {
    const system = new SystemCatalog(engine, name);
    if (!name.includes('.')) {
      for (const schema of new Set(Object.values(SOURCE_TABLES).map(({ schema }) => schema))) {
        await system.run(`CREATE SCHEMA IF NOT EXISTS ${name}.${schema}`);
      }
    }
    if (!onWorkspace) {
      const test = `name = '${EVERYONE}'`;
      const rest =
        engine.name === 'duckdb' ? `(name) AS ${test}` : `(name STRING) RETURNS BOOLEAN RETURN ${test}`;
      await system.run(`CREATE OR REPLACE FUNCTION is_account_group_member${rest}`);
    }
    return system;
  }

  /** Adds rows, and makes their tables readable. */
  async add(...groups: SystemRow[][]): Promise<void> {
    const added = groups.flat();
    for (const table of new Set(added.map(tableOf))) {
      const own = added.filter((each) => tableOf(each) === table).map(({ row }) => row);
      await this.set(table, [...(this.rows.get(table) ?? []), ...own]);
    }
  }

  /** Makes a table readable, with just these rows, and without the columns in `lacking`. */
  async set(table: TableName, rows = this.rows.get(table) ?? [], lacking: string[] = []): Promise<void> {
    this.rows.set(table, rows);
    const { columns } = SOURCE_TABLES[table];
    const selects = [...rows, undefined].map((row) => {
      const values = typedColumns(columns, (name, type) => {
        const value = row?.[name] ?? null;
        if (value === null) return 'NULL';
        return `'${type === 'timestamp' ? formatTime(value as number) : String(value)}'`;
      });
      return `SELECT ${values}${row ? '' : ' WHERE false'}`;
    });
    const absent =
      table === 'table_lineage' ? [...lacking, 'source_column_name', 'target_column_name'] : lacking;
    const names = Object.keys(columns).filter((name) => !absent.includes(name));
    const list = names.map((name) => {
      const nested = NESTED_TYPES[name as keyof typeof NESTED_TYPES]?.[this.engine.name];
      return nested ? `from_json(${name}, '${nested}') AS ${name}` : quoteIdentifier(name);
    });
    if (columns === SYSTEM_TABLES.lineage && !absent.includes('event_date')) {
      list.push('CAST(event_time AS DATE) AS event_date');
    }
    const query = `SELECT ${list.join(', ')} FROM (${selects.join(' UNION ALL ')}) given`;
    await this.run(`CREATE OR REPLACE VIEW ${this.nameOf(table)} AS ${query}`);
  }

  /** Hides a table, and keeps its rows for `set`. */
  revoke(table: TableName): Promise<void> {
    return this.run(`DROP VIEW ${this.nameOf(table)}`);
  }

  nameOf(table: TableName): string {
    return this.name.includes('.')
      ? `${this.name}.${table}`
      : `${this.name}.${SOURCE_TABLES[table].schema}.${table}`;
  }

  private run(text: string): Promise<void> {
    return this.engine.run({ name: 'system catalog', text });
  }
}
