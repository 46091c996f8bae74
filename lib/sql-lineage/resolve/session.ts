/** What one statement leaves for the next. */
import { foldCase, nodeKey } from '@/lib/model/names';
import type { Input, Value } from '@/lib/sql-lineage/derive/value';
import type { Definition, SqlOptions, Use } from '@/lib/sql-lineage/lineage';
import type { Mark } from '@/lib/sql-lineage/syntax/marks';
import type { Span } from '@/lib/sql-lineage/syntax/tree';
import { Budget } from './budget';
import { Catalog } from './catalog';
import type { Findings } from './findings';
import { UNKNOWN, type Rows } from './rows';

/** How another text can read it too. */
interface Lendable {
  lent?: Omit<Definition, 'kind' | 'key'> & { place: number };
}

export interface TemporaryView extends Lendable {
  rows: Rows;
  findings: Findings;
  /** A temporary table keeps what is written to it, where a view passes that on. */
  isTable: boolean;
}

export interface Constant {
  text: string;
  /** Those that make it up, but for any inside another string. */
  literals: Span[];
}

export interface Variable {
  value: Value;
  /** The row of a `FOR` loop. */
  row?: Rows;
  /** Its text, where that is known without running anything. */
  constant?: Constant;
  findings?: Findings;
}

/** A SQL function, traced once. Origins that are numbers stand for its parameters. */
export interface SqlFunction extends Lendable {
  parameters: string[];
  results: { value: Value; name: string; origins: Input[] }[];
  /** How its body uses its parameters, beside passing them on. */
  uses: Map<Use['use'], Input[]>;
  findings: Findings;
}

/** Asked for what the text itself does not define. */
export interface Lender {
  view(parts: string[]): TemporaryView | undefined;
  function(key: string): SqlFunction | undefined;
}

export class Session {
  catalog: Catalog;
  readonly budget = new Budget();
  views = new Map<string, TemporaryView>();
  functions = new Map<string, SqlFunction>();
  variables = new Map<string, Variable>();
  /** The values of `:name` and `?`. */
  parameters: Map<string, Variable>;
  readonly outline: boolean;
  readonly flat: boolean;
  lender?: Lender;
  /** Undefined for one that could not be read. */
  borrowed = {
    views: new Map<Definition, TemporaryView | undefined>(),
    functions: new Map<Definition, SqlFunction | undefined>(),
  };
  private defined = 0;

  constructor(
    options: SqlOptions,
    /** Given only for redaction. */
    readonly marks?: Mark[],
  ) {
    this.catalog = new Catalog(options);
    this.outline = options.outline ?? false;
    this.flat = options.flat ?? false;
    this.parameters = new Map(
      Object.entries(options.variables ?? {}).map(([name, text]) => [
        foldCase(name),
        { value: UNKNOWN, constant: { text, literals: [] } },
      ]),
    );
  }

  /** Runs `work`, and then undoes it: defining a procedure does nothing that its body says. */
  tryOut(work: () => void): void {
    const { catalog, views, functions, variables, borrowed } = this;
    this.budget.spend((catalog.size + views.size + functions.size + variables.size) >> 2);
    this.catalog = catalog.copy();
    [this.views, this.functions, this.variables] = [new Map(views), new Map(functions), new Map(variables)];
    this.borrowed = { views: new Map(borrowed.views), functions: new Map(borrowed.functions) };
    try {
      work();
    } finally {
      Object.assign(this, { catalog, views, functions, variables, borrowed });
    }
  }

  /** Runs another text's statement, under its defaults and with none of this one's names. Gives what it defined. */
  apart({ catalog, schema }: Definition, work: () => void): Pick<Session, 'views' | 'functions'> {
    const { views, functions, variables } = this;
    const defaults = { catalog: this.catalog.catalog, schema: this.catalog.schema };
    const own = { views: new Map(), functions: new Map(), variables: new Map() };
    Object.assign(this, own);
    Object.assign(this.catalog, { catalog, schema });
    try {
      work();
      return own;
    } finally {
      Object.assign(this, { views, functions, variables });
      Object.assign(this.catalog, defaults);
    }
  }

  /** For a definition that is being made by this statement. */
  lending(text: string | undefined): Lendable['lent'] {
    return { text, catalog: this.catalog.catalog, schema: this.catalog.schema, place: this.defined++ };
  }

  definitions(): Definition[] {
    const listed = (
      kind: Definition['kind'],
      all: Map<string, Lendable>,
    ): (Definition & { place: number })[] =>
      Array.from(all, ([key, { lent }]) => ({ kind, key, place: 0, ...lent }));
    return [...listed('view', this.views), ...listed('function', this.functions)].sort(
      (a, b) => a.place - b.place,
    );
  }

  /** The key of a function or procedure. */
  routineKey(parts: string[]): string {
    return nodeKey(this.catalog.withDefaults(parts).join('.'));
  }

  functionNamed(parts: string[]): SqlFunction | undefined {
    const { functions, lender } = this;
    if (functions.size === 0 && !lender) return undefined;
    const [short, full] = [nodeKey(parts.join('.')), this.routineKey(parts)];
    return functions.get(short) ?? functions.get(full) ?? lender?.function(full) ?? lender?.function(short);
  }
}
