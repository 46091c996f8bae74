/** TMDL: objects nested by indentation, over any number of files. */
import { groupBy } from '@/lib/model/multimap';
import { databaseOf, type Database } from './model';

export interface Declaration {
  /** In lower case. */
  keyword: string;
  name: string;
  /** What follows its colon or equals sign. */
  value?: string;
  description?: string;
  isReference: boolean;
  children: Declaration[];
}

const QUOTED = "(?:'[^']*')+";
const DECLARATION = new RegExp(
  String.raw`^(ref\s+)?([a-z]\w*)\b\s*(?::(.*)|(${QUOTED}\s*|[^='\s][^=]*)?(?:=(.*))?)$`,
  'is',
);
const COLUMN_PATH = new RegExp(String.raw`^(${QUOTED}|[^.']*)\.(.*)$`, 's');
const PROPERTY = /^\s*(?:[a-z]\w*:|annotation |isHidden$|changedProperty )/;
const FENCE = '```';
const CONTAINERS = new Set(['createorreplace', 'database', 'model']);

function unquoted(text: string, mark = "'"): string {
  const isQuoted = text.length > 1 && text.startsWith(mark) && text.endsWith(mark);
  return isQuoted ? text.slice(1, -1).replaceAll(mark + mark, mark) : text;
}

export function parseTmdl(text: string): Declaration[] {
  const lines = text.split(/\r\n?|\n/);
  const unit =
    /^[\t ]+(?=\S)/.exec(lines.find((line) => /^[\t ]/.test(line) && line.trim() !== '') ?? '')?.[0] ?? '\t';
  const indent = unit[0] === '\t' ? '\t' : unit;
  const levelOf = (line: string): number => {
    let level = 0;
    while (line.startsWith(indent, level * indent.length)) level++;
    return level;
  };
  let at = 0;

  /** What follows an equals sign: fenced, or on lines that lie deeper than the properties. */
  function expression(first: string, level: number): string {
    const start = at;
    const isFenced = first === FENCE;
    const goesOn = (line: string): boolean => {
      if (isFenced) return line.trim() !== FENCE;
      const depth = levelOf(line) - level;
      if (line.trim() === '' || depth > 1) return true;
      return depth === 1 && first === '' && levelOf(lines[start]) === level + 1 && !PROPERTY.test(line);
    };
    while (at < lines.length && goesOn(lines[at])) at++;
    const own = lines.slice(start, at);
    if (isFenced && at++ === lines.length) throw new Error(`the expression on line ${start} is cut short.`);
    const margin = own.reduce(
      (least, line) => (line.trim() ? Math.min(least, levelOf(line)) : least),
      Infinity,
    );
    return [isFenced ? '' : first, ...own.map((line) => line.slice(margin * indent.length))]
      .join('\n')
      .trim();
  }

  const top: Declaration[] = [];
  const open = [{ level: -1, children: top }];
  let description: string[] = [];
  while (at < lines.length) {
    const [level, line] = [levelOf(lines[at]), lines[at++].trim()];
    if (line.startsWith('///')) description.push(line.slice(3).trim());
    if (line === '' || line.startsWith('//')) continue;
    const match = DECLARATION.exec(line);
    if (!match) throw new Error(`line ${at} is not TMDL.`);
    const [, reference, keyword, property, name = '', formula] = match as (string | undefined)[];
    const declaration: Declaration = {
      keyword: keyword?.toLowerCase() ?? '',
      name: unquoted(name.trim()),
      value:
        formula === undefined
          ? property && unquoted(property.trim(), '"')
          : expression(formula.trim(), level),
      description: description.join('\n').trim() || undefined,
      isReference: reference !== undefined,
      children: [],
    };
    description = [];
    while (open[open.length - 1].level >= level) open.pop();
    open[open.length - 1].children.push(declaration);
    open.push({ level, children: declaration.children });
  }
  return top;
}

const within = ({ children }: Pick<Declaration, 'children'>, keyword: string): Declaration[] =>
  children.filter((child) => child.keyword === keyword.toLowerCase());

function propertiesOf(
  owner: Pick<Declaration, 'children'> | undefined,
  ...keys: string[]
): Record<string, string | undefined> {
  return Object.fromEntries(keys.map((key) => [key, owner && within(owner, key).at(0)?.value]));
}

const formulaOf = ({ name, value, description }: Declaration): object => ({
  name,
  expression: value,
  description,
});

function partitionOf(partition: Declaration): object {
  const source = within(partition, 'source').at(0);
  const said = propertiesOf(source, 'query', 'dataSource', 'entityName', 'schemaName', 'expressionSource');
  const [dataSource, expressionSource] = [said.dataSource, said.expressionSource].map(
    (name) => name && unquoted(name),
  );
  return {
    name: partition.name,
    ...propertiesOf(partition, 'mode'),
    source: { ...said, dataSource, expressionSource, type: partition.value, expression: source?.value },
  };
}

/** A table may be declared in parts. */
function tableOf(parts: Declaration[]): object {
  const table = { children: parts.flatMap(({ children }) => children) };
  const group = within(table, 'calculationGroup').at(0);
  return {
    name: parts[0].name,
    description: parts.find(({ description }) => description)?.description,
    ...propertiesOf(table, 'lineageTag'),
    columns: within(table, 'column').map((column) => ({
      ...formulaOf(column),
      ...propertiesOf(column, 'dataType', 'sourceColumn', 'type'),
    })),
    measures: within(table, 'measure').map(formulaOf),
    partitions: within(table, 'partition').map(partitionOf),
    hierarchies: within(table, 'hierarchy').map((hierarchy) => ({
      name: hierarchy.name,
      levels: within(hierarchy, 'level').map((level) => ({
        name: level.name,
        column: unquoted(propertiesOf(level, 'column').column ?? level.name),
      })),
    })),
    refreshPolicy: propertiesOf(within(table, 'refreshPolicy').at(0), 'sourceExpression'),
    calculationGroup: group && { calculationItems: within(group, 'calculationItem').map(formulaOf) },
  };
}

function relationshipOf(relationship: Declaration): object {
  const said = propertiesOf(relationship, 'fromColumn', 'toColumn', 'crossFilteringBehavior');
  const [[fromTable, fromColumn], [toTable, toColumn]] = [said.fromColumn, said.toColumn].map(
    (path) =>
      COLUMN_PATH.exec(path ?? '')
        ?.slice(1)
        .map((part) => unquoted(part.trim())) ?? [],
  );
  return { ...said, fromTable, fromColumn, toTable, toColumn };
}

function dataSourceOf(source: Declaration): object {
  const details = within(source, 'connectionDetails').at(0);
  const address = propertiesOf(details && within(details, 'address').at(0), 'server', 'database');
  return {
    name: source.name,
    ...propertiesOf(source, 'connectionString', 'provider'),
    connectionDetails: { ...propertiesOf(details, 'protocol'), address },
  };
}

export interface Assembled extends Database {
  /** Whether the files declare the model itself, and not just some of its objects. */
  isWhole: boolean;
  /** Tables that the model lists, and no file declares. */
  missing: string[];
}

export function assembled(declarations: Declaration[]): Assembled {
  const all = { children: [...declarations] };
  for (const { keyword, children } of all.children)
    if (CONTAINERS.has(keyword)) for (const child of children) all.children.push(child);
  const tables = [...groupBy(within(all, 'table'), ({ name }) => name).values()];
  const isListedOnly = (parts: Declaration[]): boolean =>
    parts.every(({ isReference, children }) => isReference && children.length === 0);
  const declared = (keyword: string): Declaration[] =>
    within(all, keyword).filter(({ isReference }) => !isReference);
  const database = databaseOf({
    name: within(all, 'database').at(0)?.name,
    model: {
      ...propertiesOf(all, 'defaultMode'),
      tables: tables.filter((parts) => !isListedOnly(parts)).map(tableOf),
      expressions: declared('expression').map(formulaOf),
      functions: declared('function').map(formulaOf),
      dataSources: declared('dataSource').map(dataSourceOf),
      relationships: declared('relationship').map(relationshipOf),
      roles: declared('role').map((role) => ({
        name: role.name,
        tablePermissions: within(role, 'tablePermission').map(({ name, value }) => ({
          name,
          filterExpression: value,
        })),
      })),
    },
  });
  const missing = tables.filter(isListedOnly).map(([{ name }]) => name);
  return { ...database, isWhole: declared('model').length > 0, missing };
}
