/** The tables that a text can name, and their columns as the text has left them so far. */
import { groupBy } from '@/lib/model/multimap';
import { distinctNames, foldCase, isPath, nodeKey, nodeSpelling } from '@/lib/model/names';
import { shapeOf, type Shape } from '@/lib/sql-lineage/derive/shape';
import { originValue, type Value } from '@/lib/sql-lineage/derive/value';
import type { SchemaColumn, SqlOptions } from '@/lib/sql-lineage/lineage';
import type { Findings } from './findings';
import { datasetPath } from './paths';
import { column, Rows } from './rows';

export interface StoredColumn extends SchemaColumn {
  shape?: Shape;
}

interface Table {
  name: string;
  columns?: StoredColumn[];
  rows?: Rows;
  changed?: boolean;
}

/** Whether it still holds a `${x}`, `$x` or `{{ x }}`. */
export function isTemplate(name: string): boolean {
  return /\$\{|\{\{|(?<![a-z\d])\$[a-z_]/i.test(name);
}

function isFilledIn(name: string, findings: Findings): boolean {
  if (!isTemplate(name)) return true;
  findings.gap('dynamic_sql', `A variable in the name ${name} has no value.`, {
    dataset: name,
    datasets: [name],
  });
  return false;
}

export class Catalog {
  catalog: string | undefined;
  schema: string | undefined;
  private readonly tables = new Map<string, Table>();
  private readonly knownNames: string[];
  private byLastPart?: Map<string, string[]>;

  constructor({ catalog, schema, schemas = {}, knownTables }: SqlOptions) {
    this.catalog = catalog;
    this.schema = schema;
    this.knownNames = knownTables ?? [];
    for (const [name, columns] of Object.entries(schemas)) this.tables.set(nodeKey(name), { name, columns });
  }

  get size(): number {
    return this.tables.size;
  }

  copy(): Catalog {
    const copy = new Catalog({ catalog: this.catalog, schema: this.schema, knownTables: this.knownNames });
    copy.byLastPart = this.byLastPart;
    for (const [key, table] of this.tables) copy.tables.set(key, table);
    return copy;
  }

  /** The parts that the defaults add to a name, as far as they go. */
  withDefaults(parts: string[]): string[] {
    const named = parts.length === 1 && this.schema !== undefined ? [this.schema, ...parts] : parts;
    return named.length === 2 && this.catalog !== undefined ? [this.catalog, ...named] : named;
  }

  datasetOf(written: string[], findings: Findings): string {
    const last = written[written.length - 1];
    if (written.length <= 2 && isPath(last)) return this.pathOf(last, findings);
    const parts = this.withDefaults(written);
    const name = nodeSpelling(parts.join('.'));
    const table = this.tables.get(nodeKey(name));
    const isShort = isFilledIn(name, findings) && parts.length < 3 && !(table?.columns && !table.changed);
    return isShort ? this.completed(name, findings) : (table?.name ?? name);
  }

  pathOf(path: string, findings: Findings): string {
    const name = nodeSpelling(datasetPath(path));
    isFilledIn(name, findings);
    return name;
  }

  private completed(name: string, findings: Findings): string {
    const lastPart = (full: string): string => nodeKey(full.slice(full.lastIndexOf('.') + 1));
    this.byLastPart ??= groupBy(distinctNames(this.knownNames), lastPart);
    const start = this.catalog === undefined ? '' : `${foldCase(this.catalog)}.`;
    const matches = (this.byLastPart.get(lastPart(name)) ?? []).filter(
      (known) => nodeKey(known).startsWith(start) && nodeKey(known).endsWith(`.${nodeKey(name)}`),
    );
    if (matches.length === 1) return this.table(matches[0]).name;
    const cause = matches.length > 1 ? `may be ${matches.join(' or ')}` : 'has no default catalog and schema';
    findings.gap('unknown_table', `The table ${name} ${cause}.`, {
      dataset: name,
      datasets: [name, ...matches],
    });
    return name;
  }

  private table(name: string): Table {
    const key = nodeKey(name);
    const table = this.tables.get(key) ?? { name };
    this.tables.set(key, table);
    return table;
  }

  columnsOf(dataset: string): StoredColumn[] | undefined {
    return this.tables.get(nodeKey(dataset))?.columns;
  }

  rowsOf(dataset: string): Rows {
    const table = this.table(dataset);
    return (table.rows ??= table.columns ? listedRows(table.name, table.columns) : unlistedRows(table.name));
  }

  /** Without columns, the table is gone or its columns are no longer known. */
  define(name: string, columns: StoredColumn[] | undefined): void {
    this.tables.set(nodeKey(name), { name, columns, changed: true });
  }

  defineAs(name: string, { columns, unlisted }: Rows): void {
    const stored = columns.map(({ name, value: { type, shape } }) => ({ name, type, shape }));
    this.define(name, unlisted.length > 0 ? undefined : stored);
  }

  changedSchemas(): Record<string, SchemaColumn[]> {
    const plain = ({ name, type }: StoredColumn): SchemaColumn =>
      type === undefined ? { name } : { name, type };
    return Object.fromEntries(
      [...this.tables.values()].flatMap(({ name, columns, changed }) =>
        changed && columns ? [[name, columns.map(plain)]] : [],
      ),
    );
  }
}

function listedRows(dataset: string, columns: StoredColumn[]): Rows {
  return new Rows(
    columns.map(({ name, type, shape }) =>
      column(name, originValue({ dataset, column: name }, { type, shape: shape ?? shapeOf(type) })),
    ),
  );
}

function unlistedRows(dataset: string): Rows {
  const seen = new Map<string, Value>();
  const value = (name: string, shape?: Shape): Value => {
    const known = seen.get(foldCase(name)) ?? originValue({ dataset, column: name });
    seen.set(foldCase(name), known);
    known.shape ??= shape;
    return known;
  };
  return new Rows(
    [],
    [{ owner: dataset, dataset, at: 0, except: [], proven: (key) => seen.has(key), value }],
  );
}
