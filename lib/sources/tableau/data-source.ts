/** A data source: the columns that it takes from its tables, and the fields that it works out from them. */
import { foldCase } from '@/lib/model/names';
import type { Dataset, Field } from '@/lib/sources/bi/facts';
import {
  joined,
  NOTHING,
  ofColumn,
  ofRows,
  passed,
  stepped,
  unknown,
  type Trail,
} from '@/lib/sources/bi/trail';
import { descendantsOf, type XmlElement } from '@/lib/sources/files/xml';
import type { Context } from '@/lib/sources/source';
import { anywhereIn, below, BRACKETED, namesIn, partsOf } from './document';
import { formulaTrail, withoutCode } from './formula';
import { Relations } from './relations';

interface Entry {
  /** What people call it. No two of a data source are alike. */
  caption: string;
  /** Its `column` or `group`. */
  element?: XmlElement;
  origin?: [relation: string, column: string];
  type?: string;
  /** Its formula with captions, once that is worked out. */
  formula?: string;
}

/** Fields that Tableau makes up itself. */
const GENERATED =
  /^(?::Measure Names|Measure Names|Measure Values|Multiple Values|Number of Records)$|\(generated\)$/;
/** A sheet does not show a formula that names what its readers may not be allowed to see. */
const NAMES_MORE = /RAWSQL|(?<!Parameters)\]\.\[/i;
const ROW_COUNT = '__tableau_internal_object_id__';
/** A field as a sheet uses it, such as `sum:Sales:qk` or `pcto:sum:Sales:qk:2`. */
const INSTANCE = /^(?:[a-z]{2,8}:){1,3}(.+):[noq]k(?::\d+)?$/s;

const textIn = (element: XmlElement, name: string): string => below(element, name).at(0)?.text ?? '';
const nameOf = ({ attributes }: XmlElement): string => partsOf(attributes.name).at(-1) ?? '';
const calculationOf = (element?: XmlElement): XmlElement | undefined => below(element, 'calculation').at(0);

export class DataSource {
  private readonly entries = new Map<string, Entry>();
  /** The sets that Tableau keeps for a dashboard's actions. They are no fields, and stand for those that they test. */
  private readonly actions = new Map<string, string[][]>();
  private readonly connection: XmlElement | undefined;

  /** `used` are what its sheets say of it, which includes calculations that were typed on a shelf. */
  constructor(
    readonly dataset: string,
    readonly caption: string,
    private readonly element: XmlElement,
    used: XmlElement[],
    private readonly others: Map<string, DataSource>,
  ) {
    const { entries } = this;
    const connection = (this.connection = below(element, 'connection').at(0));
    for (const record of below(connection, 'metadata-records', 'metadata-record')) {
      const [name] = partsOf(textIn(record, 'local-name'));
      if (name === undefined || !['column', 'measure'].includes(record.attributes.class ?? '')) continue;
      const origin: Entry['origin'] = [
        partsOf(textIn(record, 'parent-name'))[0] ?? '',
        textIn(record, 'remote-name'),
      ];
      entries.set(name, { caption: name, origin, type: textIn(record, 'local-type') || undefined });
    }
    for (const { attributes } of below(connection, 'cols', 'map')) {
      const [[name], [relation, column]] = [partsOf(attributes.key), partsOf(attributes.value)];
      if (name && column && !entries.has(name))
        entries.set(name, { caption: name, origin: [relation, column] });
    }
    const isListed = entries.size > 0;
    const own = [...below(element, 'column'), ...below(element, 'group')];
    for (const each of [...own, ...used.flatMap((dependencies) => below(dependencies, 'column'))]) {
      const [name, { caption, datatype }] = [nameOf(each), each.attributes];
      if (each.name === 'group' && each.attributes['user:auto-column']) {
        this.actions.set(
          name,
          anywhereIn(each, 'groupfilter').flatMap(({ attributes }) => namesIn(attributes.level)),
        );
        continue;
      }
      const entry = entries.get(name);
      const isMade = each.name === 'group' || calculationOf(each) !== undefined;
      // A column that its table has lost stays in the file.
      const isReal = entry !== undefined || isMade || (!isListed && !GENERATED.test(name));
      if (name === '' || entry?.element || datatype === 'table' || !isReal) continue;
      entries.set(name, {
        ...entry,
        caption: caption?.trim() || name,
        element: each,
        type: datatype ?? entry?.type,
      });
    }
    const taken = new Set<string>();
    for (const [name, entry] of entries) {
      while (taken.has(foldCase(entry.caption))) entry.caption += ` (${name})`;
      taken.add(foldCase(entry.caption));
    }
  }

  /** The name of the published data source that it stands for. */
  get published(): string | undefined {
    return this.connection?.attributes.class === 'sqlproxy' ? this.connection.attributes.dbname : undefined;
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  private entryOf(name: string): Entry | undefined {
    return this.entries.get(name) ?? this.entries.get(INSTANCE.exec(name)?.[1] ?? '');
  }

  /** As a calculation or a sheet names it: with its data source first, unless that is this one. */
  field(parts: string[], subject: string): Field {
    const name = parts.at(-1) ?? '';
    const other = parts.length > 1 ? this.others.get(parts[0]) : undefined;
    if (other) return other.field(parts.slice(1), subject);
    if (parts.length > 1 && parts[0] === 'Parameters') return { name, trail: NOTHING };
    if (parts.includes(ROW_COUNT)) return { name: 'Rows', trail: ofRows(this.dataset) };
    const entry = parts.length === 1 ? this.entryOf(name) : undefined;
    if (entry)
      return {
        name: entry.caption,
        formula: NAMES_MORE.test(this.formulaOf(entry) ?? '') ? undefined : entry.formula,
        trail: ofColumn(this.dataset, entry.caption),
      };
    const tested = this.actions.get(name)?.flatMap((level) => this.entryOf(level.at(-1) ?? '') ?? []);
    if (tested) return { name, trail: joined(tested.map(({ caption }) => ofColumn(this.dataset, caption))) };
    const plain = INSTANCE.exec(name)?.[1] ?? name;
    if (GENERATED.test(plain)) return { name: plain, trail: ofRows(this.dataset) };
    const gap = `${subject} uses ${plain}, which the data source does not have.`;
    return { name: plain, trail: unknown(gap) };
  }

  /** With the names that people see, where the file has Tableau's own. */
  private formulaOf(entry: Entry): string | undefined {
    const { formula } = calculationOf(entry.element)?.attributes ?? {};
    entry.formula ??=
      formula &&
      withoutCode(formula)
        .replaceAll('\r\n', '\n')
        .replace(new RegExp(BRACKETED, 'g'), (written) => {
          const parts = partsOf(written);
          const owner = parts.length === 1 ? this : this.others.get(parts[0]);
          const caption = owner?.entries.get(parts.at(-1) ?? '')?.caption;
          return caption === undefined
            ? written
            : `${owner === this ? '' : `[${owner?.caption}].`}[${caption}]`;
        });
    return entry.formula;
  }

  private calculated(formula: string, subject: string): Trail {
    return formulaTrail(formula, subject, (parts, isBare) =>
      isBare && !this.entries.has(parts[0]) ? undefined : this.field(parts, subject).trail,
    );
  }

  /** Those that a filter or a set tests. */
  tested(element: XmlElement, subject: string): Trail {
    const all = [element, ...descendantsOf(element)].map(({ attributes }) => attributes);
    const named = all.flatMap(({ column, level, field, function: how, member }) =>
      [column, level, field, how === 'level-members' ? member : undefined].flatMap((name) => namesIn(name)),
    );
    const formulas = all.flatMap(({ expression }) =>
      expression ? this.calculated(expression, subject) : [],
    );
    return joined([...named.map((parts) => this.field(parts, subject).trail), ...formulas]);
  }

  private trailOf(name: string, entry: Entry, relations: Relations): Trail {
    const { caption, element, origin } = entry;
    const subject = `the field ${caption}`;
    const { formula, column, class: kind } = calculationOf(element)?.attributes ?? {};
    const shown = (expression: string, trail: Trail): Trail => stepped({ name: caption, expression }, trail);
    if (element?.name === 'group') return passed('transformed', [this.tested(element, subject)]);
    if (formula !== undefined) {
      const trail = this.calculated(formula, subject);
      return shown(this.formulaOf(entry) ?? '', kind === 'bin' ? passed('transformed', [trail]) : trail);
    }
    if (column !== undefined) {
      const grouped = this.field(partsOf(column), subject);
      return shown(`Groups of [${grouped.name}]`, passed('transformed', [grouped.trail]));
    }
    const [only, second] = relations.byName.values();
    // A published data source has its fields under the names that people see.
    if (only && this.published !== undefined) return only.column(caption);
    if (origin) return relations.column(...origin);
    return only && !second
      ? only.column(name)
      : unknown(`the file does not say which table has ${subject}.`, relations.rows);
  }

  async read(context: Context): Promise<Dataset> {
    const { element, connection } = this;
    const relations = new Relations(connection, context);
    // Where the logical tables are listed, each is also given as the extract has it.
    const logical = below(element, 'object-graph', 'objects', 'object', 'properties').filter(
      ({ attributes }) => !attributes.context,
    );
    const own = below(connection, 'relation');
    for (const relation of own.length > 0 ? own : logical.flatMap((each) => below(each, 'relation')))
      await relations.add(relation);
    const keys = below(element, 'object-graph', 'relationships', 'relationship')
      .flatMap((relationship) => anywhereIn(relationship, 'expression'))
      .flatMap(({ attributes }) => namesIn(attributes.op))
      .map((parts) => this.field(parts, 'a relationship').trail);
    const extracts = below(element, 'extract').filter(({ attributes }) => attributes.enabled !== 'false');
    const filters = [element, ...extracts].flatMap((owner) => below(owner, 'filter'));
    return {
      name: this.dataset,
      title: `Data source ${this.caption}`,
      isLive: extracts.length === 0,
      fields: Array.from(this.entries, ([name, entry]) => ({
        name: entry.caption,
        type: entry.type,
        comment:
          below(entry.element, 'desc', 'formatted-text', 'run')
            .map(({ text }) => text)
            .join('')
            .trim() || undefined,
        trail: this.trailOf(name, entry, relations),
      })),
      rows: joined([
        ...(relations.rows.length > 0 ? relations.rows : [unknown('its connection names no table.')]),
        passed('join', keys),
        passed(
          'filter',
          filters.map((filter) => this.tested(filter, 'a filter')),
        ),
      ]),
    };
  }
}
