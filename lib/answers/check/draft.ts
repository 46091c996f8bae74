import { fieldType, isRetyped } from '@/lib/answers/changes/column-types';
import type { CheckedChange } from '@/lib/answers/shapes/check';
import { foldCase } from '@/lib/model/names';
import type { ColumnName, SchemaChange, SchemaColumn } from '@/lib/sql-lineage/lineage';
import type { LiveTable } from './live-tables';
import type { Makeup } from './makeup';
import type { Statement } from './statement';

/** A difference between a live table and what the SQL leaves of it. Without a column it is of the whole table. */
export interface Edit {
  change: CheckedChange['change'];
  column?: string;
  field?: string;
  from?: string;
  to?: string;
  by: Statement;
}

/** Whether the column's own name ceases to exist. */
export const takesName = ({ change, field }: Edit): boolean => change !== 'retype' && field === undefined;

export interface DraftColumn extends SchemaColumn {
  /** The key of the live column that it is, through any `RENAME COLUMN`. */
  was?: string;
  sources?: ColumnName[];
  /** The statement that gave it its type. */
  typedBy?: Statement;
  /** What `ALTER` did to its fields, by path. */
  fields?: Map<string, Edit>;
}

/** Of a column that is not listed, by its key. Undefined where that cannot be told. */
export type Fate = (key: string) => 'kept' | 'lost' | undefined;

type ColumnChange = Extract<SchemaChange, { column: string }>;

const byKey = <Column extends SchemaColumn>(columns: Column[]): Map<string, Column> =>
  new Map(columns.map((column) => [foldCase(column.name), column]));

/** One table, as the statements so far leave it. */
export class Draft {
  /** Undefined if it is unknown, hidden or gone. */
  readonly live: LiveTable | undefined;
  readonly before: Map<string, SchemaColumn>;
  columns: Map<string, DraftColumn>;
  /** The columns that it certainly no longer has. */
  lost = new Map<string, Statement>();
  /** Whether it may have more than `columns`. */
  isOpen: boolean;
  definedBy: Statement | undefined;
  endedBy: { by: Statement; to?: string } | undefined;
  /** The first statement that could take a column from it. */
  riskedBy: Statement | undefined;
  /** The statements that fill it, and whether they are all that do. */
  writers: Statement[] = [];
  isReplaced = false;
  /** What a later statement undoes only if it runs. */
  private unsettled = new Map<string, Edit>();

  constructor(
    readonly name: string,
    readonly known: LiveTable | undefined,
    readonly makeup: Makeup | undefined,
  ) {
    this.live = known?.isGone ? undefined : known;
    this.before = byKey(this.live?.columns ?? []);
    this.columns = new Map([...this.before].map(([was, column]) => [was, { ...column, was }]));
    this.isOpen = this.live?.schema === undefined;
  }

  get exists(): boolean {
    return !this.endedBy && (this.live ?? this.definedBy) !== undefined;
  }

  /** Called before a statement changes the table. A conditional `DROP` and `CREATE` are taken to run together. */
  private expect(statement: Statement, isWhole: boolean): void {
    if (!statement.conditional) {
      if (isWhole) this.unsettled.clear();
    } else if (!this.endedBy?.by.conditional) this.unsettled = this.editsByName();
  }

  /** `fateOf` is given where there may be more columns. */
  define(by: Statement, columns: DraftColumn[], fateOf?: Fate): void {
    this.expect(by, true);
    const earlier = new Map([...this.columns, ...this.before]);
    // A table may be defined from itself, so its fates are told before it changes.
    const fates = new Map([...earlier.keys()].map((key) => [key, fateOf ? fateOf(key) : 'lost']));
    this.columns = byKey(columns);
    this.lost = new Map();
    this.settle(by, (key) => fates.get(key), earlier);
    this.isOpen = fateOf !== undefined;
    this.definedBy = by;
    this.endedBy = undefined;
    this.riskedBy ??= by;
  }

  /** Decides what it can of the columns that are neither listed nor lost. */
  settle(by: Statement, fateOf: Fate, columns = this.before): void {
    for (const [key, { name }] of columns) {
      const fate = this.columns.has(key) || this.lost.has(key) ? undefined : fateOf(key);
      if (fate === 'kept') this.columns.set(key, { name });
      else if (fate === 'lost') this.lost.set(key, by);
    }
  }

  end(by: Statement, to?: string): void {
    this.expect(by, true);
    this.endedBy ??= { by, to };
    this.riskedBy ??= by;
  }

  /** Lineage may not know all of a table's columns, and a stored schema may be behind. */
  private columnNamed(name: string): DraftColumn | undefined {
    const key = foldCase(name);
    const { live } = this;
    const isUnlisted = live && !this.definedBy && !this.before.has(key) && !this.columns.has(key);
    if (isUnlisted && !this.lost.has(key) && (this.isOpen || live.idsOf(name).length > 0))
      this.before.set(key, { name });
    const isUnmet = this.before.has(key) && !this.columns.has(key) && !this.lost.has(key);
    if (isUnmet) this.columns.set(key, { name, was: key });
    return this.columns.get(key);
  }

  alter(by: Statement, change: ColumnChange): void {
    const key = foldCase(change.column);
    const isAdded = change.change === 'add_column';
    if (isAdded || change.change === 'retype_column') this.expect(by, false);
    if (!isAdded) this.riskedBy ??= by;
    if (isAdded && change.field === undefined) {
      if (!this.columns.has(key))
        this.columns.set(key, { name: change.column, type: change.type, typedBy: by });
      if (!by.conditional) this.unsettled.delete(key);
      this.lost.delete(key);
      return;
    }
    const column = this.columnNamed(change.column);
    if (change.field !== undefined) return column && this.alterField(by, column, change, change.field);
    if (change.change === 'retype_column') {
      if (column) this.columns.set(key, { ...column, type: change.type, typedBy: by, fields: undefined });
      return;
    }
    if (change.change === 'rename_column') this.expect(by, false);
    this.columns.delete(key);
    this.lost.set(key, by);
    if (change.change !== 'rename_column') return;
    this.columns.set(foldCase(change.to), { ...column, name: change.to, typedBy: column?.typedBy ?? by });
    this.lost.delete(foldCase(change.to));
  }

  private alterField(by: Statement, column: DraftColumn, change: ColumnChange, field: string): void {
    const fields = (column.fields ??= new Map<string, Edit>());
    const key = foldCase(field);
    const edit = { column: column.name, field, by };
    if (change.change === 'drop_column') fields.set(key, { ...edit, change: 'drop' });
    else if (change.change === 'rename_column') {
      if (foldCase(change.to) !== key.split('.').at(-1))
        fields.set(key, { ...edit, change: 'rename', to: change.to });
    } else if (change.change === 'retype_column' || fields.has(key)) {
      const from = fieldType(this.before.get(foldCase(column.name))?.type ?? '', field);
      const isSame =
        from === undefined ? change.change === 'add_column' : !isRetyped(from, change.type ?? '');
      if (isSame) fields.delete(key);
      else fields.set(key, { ...edit, change: 'retype', from, to: change.type });
    }
  }

  private editsOf(
    key: string,
    { name: column, type: listed }: SchemaColumn,
    renamed: Map<string | undefined, string>,
  ): Edit[] {
    const lostBy = this.lost.get(key);
    const to = renamed.get(key);
    if (lostBy) return [{ change: to === undefined ? 'drop' : 'rename', column, to, by: lostBy }];
    const { type, typedBy: by, fields, was, sources } = this.columns.get(key) ?? {};
    const casts = this.makeup?.castsOf(key) ?? [];
    const from = listed ?? casts.find((cast) => cast && !isRetyped(cast, type ?? '')) ?? casts.find(Boolean);
    // Where the type is unknown, `ALTER … TYPE` says that it changes, and so does a cast that the live SQL lacks.
    const isNew = by?.kind === 'alter' && was === key ? true : casts.length > 0 && !!sources?.length;
    const isChanged = from === undefined ? isNew : isRetyped(from, type ?? '');
    if (by && type !== undefined && isChanged) return [{ change: 'retype', column, from, to: type, by }];
    return [...(fields?.values() ?? [])].map((edit) => ({ ...edit, column }));
  }

  private editsByName(): Map<string, Edit> {
    const { endedBy } = this;
    const renamed = new Map([...this.columns.values()].map(({ was, name }) => [was, name]));
    const edits: Edit[] = endedBy
      ? [{ change: endedBy.to === undefined ? 'drop' : 'rename', ...endedBy }]
      : [...this.before].flatMap(([key, column]) => this.editsOf(key, column, renamed));
    const nameOf = ({ column = '', field }: Edit): string => foldCase(field ? `${column}\0${field}` : column);
    return new Map([...this.unsettled, ...edits.map((edit): [string, Edit] => [nameOf(edit), edit])]);
  }

  /** The net effect on the live table. */
  get edits(): Edit[] {
    const edits = this.live ? [...this.editsByName().values()] : [];
    const whole = edits.filter(({ column }) => column === undefined);
    return whole.length > 0 ? whole : edits;
  }

  /** The live columns of which a definition says neither that they stay nor that they go. */
  get undecided(): string[] {
    return [...this.before].flatMap(([key, { name }]) =>
      this.columns.has(key) || this.lost.has(key) ? [] : name,
    );
  }
}
