import { noFacts, type Facts, type Flow } from '@/lib/model/facts';
import { SYSTEM_TABLES, type Columns, type SystemTable } from '@/lib/model/system-tables';
import { typedColumns } from '@/lib/store/databricks/typed-columns';
import type { Row, StageSource, WriteSession } from '@/lib/store/engine';
import type { Splices } from '@/lib/store/statements';
import type { Batch } from './batch';
import { FACT_STAGES } from './fact-stages';
import { STAGED_HISTORY } from './sql/statement-texts';

/** A stage's rows wait until they fill several of a warehouse's statements. */
const CHARACTERS_AT_ONCE = 8_000_000;
/** What a row counts for beside its texts. */
const ROW_CHARACTERS = 100;

/** What steps that run with or without pipeline events read of `tmp_pipeline_event`. */
const PARSED_EVENTS: Columns = {
  process: 'string',
  run_id: 'string',
  event_type: 'string',
  happened_at: 'bigint',
  flow: 'string',
  status: 'string',
  validate_only: 'string',
  expectations: 'string',
  violated: 'string',
};

const noRows = (columns: Columns): string => `(SELECT ${typedColumns(columns, () => 'NULL')} WHERE false)`;

function sizeOf(row: Row): number {
  let characters = ROW_CHARACTERS;
  for (const name in row) if (typeof row[name] === 'string') characters += row[name].length;
  return characters;
}

/** The rows of the facts, in lots of bounded size. */
async function* lotsOf(
  parts: Iterable<Partial<Facts>> | AsyncIterable<Partial<Facts>>,
): AsyncGenerator<{ name: string; columns: Columns; rows: Row[] }> {
  const lots = Object.entries(FACT_STAGES).map(([name, stage]) => ({
    name,
    stage,
    rows: [] as Row[],
    size: 0,
  }));
  let sets = 0;
  for await (const part of parts) {
    const facts = { ...noFacts(), ...Object.fromEntries(Object.entries(part).filter(([, list]) => list)) };
    const flowSets = new Map<Flow[], number>();
    for (const { flows } of facts.writes) if (!flowSets.has(flows)) flowSets.set(flows, sets++);
    for (const lot of lots) {
      for (const row of lot.stage.rows(facts, flowSets)) {
        lot.rows.push(row);
        if ((lot.size += sizeOf(row)) < CHARACTERS_AT_ONCE) continue;
        lot.size = 0;
        yield { name: lot.name, columns: lot.stage.columns, rows: lot.rows.splice(0) };
      }
    }
  }
  for (const { name, stage, rows } of lots) if (rows.length > 0) yield { name, columns: stage.columns, rows };
}

/** The system tables as they are staged. */
export const STAGED_TABLES: Record<SystemTable, Columns> = {
  ...SYSTEM_TABLES,
  query_history: STAGED_HISTORY,
};

/** `@stage_<name>` for every stage as an empty relation, which costs a warehouse no statement. */
export function emptyStages(): Record<string, string> {
  const stages = [
    ...Object.entries(STAGED_TABLES),
    ...Object.entries(FACT_STAGES).map(([name, { columns }]) => [name, columns] as const),
  ];
  return {
    ...Object.fromEntries(stages.map(([name, columns]) => [`stage_${name}`, noRows(columns)])),
    parsed_events: noRows(PARSED_EVENTS),
  };
}

/** What `@parsed_events` stands for once pipeline events have been read. */
export const PARSED_EVENTS_TABLE = 'tmp_pipeline_event';

export interface Stages {
  /** `@stage_<name>` for every stage: its table, or an empty relation. */
  splices: Splices;
  has(table: string): boolean;
  add(name: string, columns: Columns, source: StageSource): Promise<void>;
}

export async function stageBatch(
  session: WriteSession,
  { facts = noFacts(), systemTables = {} }: Batch,
): Promise<Stages> {
  const splices = emptyStages();
  const staged = new Set<string>();
  async function stage(name: string, columns: Columns, source: StageSource | undefined): Promise<void> {
    if (!source) return;
    const table = `stage_${name}`;
    splices[table] = table;
    staged.add(table);
    await session.stage(table, columns, source);
  }
  const sources: Record<string, StageSource | undefined> = systemTables;
  for (const [name, columns] of Object.entries(STAGED_TABLES)) await stage(name, columns, sources[name]);
  for await (const { name, columns, rows } of lotsOf(Symbol.asyncIterator in facts ? facts : [facts])) {
    if (staged.has(`stage_${name}`)) await session.append(`stage_${name}`, columns, rows);
    else await stage(name, columns, { rows: [rows] });
  }
  if (staged.has('stage_pipeline_events')) splices.parsed_events = PARSED_EVENTS_TABLE;
  return { splices, add: stage, has: (table) => staged.has(table) };
}
