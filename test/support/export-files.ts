/** Writes what the builders make as the files that `headwater import` takes. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { type Columns, SYSTEM_TABLES } from '@/lib/model/system-tables';
import { formatTime } from '@/lib/model/time';
import type { Row } from '@/lib/store/engine';
import { HOME, parseEdge, parseEnd } from './notation';
import type { RunEvent } from './run-events';
import type { SystemRow } from './system-rows';

interface FileRow {
  file: string;
  row: Row;
}

interface TextFile {
  name: string;
  text: string;
}

interface WholeFile {
  fileName: string;
  json: object;
}

export type Fact = SystemRow | RunEvent | FileRow | WholeFile | TextFile;

/** An export has no such columns: the import dates a listing and takes it as complete. */
const ADDED_BY_STAGING = ['listed_at', 'complete'];

export function declare(file: string, edges: string[]): FileRow[] {
  return edges.map(parseEdge).map(({ source, target, kind }) => {
    const from = { source_dataset: source.dataset, source_column: source.column };
    const to = { target_dataset: target.dataset, target_column: target.column };
    return { file: `${HOME}-${file}`, row: { ...from, ...to, kind } };
  });
}

export function declareAlias(name: string, sameAs: string): FileRow[] {
  const { dataset: alias, column: alias_column } = parseEnd(name);
  return [{ file: `${HOME}-aliases`, row: { alias, alias_column, ...parseEnd(sameAs) } }];
}

export function declareRule(alias: string, dataset: string, renames: Record<string, string> = {}): FileRow[] {
  return [[null, null], ...Object.entries(renames)].map(([alias_column, column]) => ({
    file: `${HOME}-aliases`,
    row: { alias, alias_column, dataset, column },
  }));
}

export const sqlFile = (name: string, text: string): TextFile[] => [{ name: `${HOME}-${name}.sql`, text }];

/** It is `dashboard://<workspace>/<id>`. */
export function dashboardFile(id: string, definition: object, workspace = '7'): WholeFile[] {
  return [
    { fileName: `${id}.lvdash.json`, json: { workspace_id: workspace, dashboard_id: id, ...definition } },
  ];
}

function exported({ table, row }: SystemRow): FileRow {
  const ofTables = table === 'lineage' && !row.source_column_name && !row.target_column_name;
  const cells = Object.entries(SYSTEM_TABLES[table] as Columns)
    .filter(([name]) => !ADDED_BY_STAGING.includes(name) && !(ofTables && name.endsWith('_column_name')))
    .map(([name, type]) => {
      const value = row[name] ?? null;
      return [name, value !== null && type === 'timestamp' ? formatTime(value as number) : value];
    });
  return { file: ofTables ? 'table_lineage' : table, row: Object.fromEntries(cells) };
}

/** Makes `folder` hold these facts and nothing else. */
export function writeExport(folder: string, facts: Fact[]): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const sheets = new Map<string, Row[]>();
  const events: string[] = [];
  for (const fact of facts) {
    if ('json' in fact) {
      writeFileSync(path.join(folder, fact.fileName), JSON.stringify(fact.json));
      continue;
    }
    if ('event' in fact) {
      events.push(JSON.stringify(fact.event));
      continue;
    }
    if ('text' in fact) {
      writeFileSync(path.join(folder, fact.name), fact.text);
      continue;
    }
    const { file, row } = 'table' in fact ? exported(fact) : fact;
    if (!sheets.has(file)) sheets.set(file, []);
    sheets.get(file)!.push(row);
  }
  for (const [file, rows] of sheets) {
    writeFileSync(
      path.join(folder, `${file}.csv`),
      stringify(rows, { header: true, cast: { boolean: String } }),
    );
  }
  if (events.length > 0) writeFileSync(path.join(folder, 'events.jsonl'), events.join('\n'));
}
