/** Lineage from Databricks SQL. Pure and synchronous; bad SQL gives `failures` and `gaps`, never an exception. */
import { distinctNames, splitParts } from '@/lib/model/names';
import type { OtherTexts, SqlLineage, SqlOptions, SqlTables } from './lineage';
import { resolveScript } from './statements/script';
import { definitionOf } from './syntax/create';
import { parseScript } from './syntax/parse';

/** Reads one statement, a script or a SQL notebook. */
export function readSql(source: string, options: SqlOptions = {}, others?: OtherTexts): SqlLineage {
  const { text, statements } = parseScript(source, { variables: options.variables });
  return resolveScript(text, statements, options, { others });
}

/** Reads a metric view's bare YAML, as the catalog keeps it, as the statement that would create the view. */
export function readMetricView(view: string, yaml: string, options: SqlOptions = {}): SqlLineage {
  const span = { start: 0, end: yaml.length };
  const name = { ...span, parts: splitParts(view) ?? [view] };
  return resolveScript(yaml, [{ ...definitionOf('view', name), ...span, yaml }], options);
}

/** The tables and paths that a text reads and writes, which needs no schemas. */
export function tablesIn(source: string, options: SqlOptions = {}): SqlTables {
  const { statements } = readSql(source, { ...options, outline: true });
  const writes = statements.flatMap(({ target, changes }) => [
    ...(target ? [target.dataset] : []),
    ...changes.flatMap((each) => (each.change === 'rename_table' ? [each.to] : [])),
  ]);
  return { reads: distinctNames(statements.flatMap(({ reads }) => reads)), writes: distinctNames(writes) };
}
