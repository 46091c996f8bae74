import { storedAttribute } from '@/lib/model/attributes';
import { noFacts, type Facts, type Flow, type Tagging } from '@/lib/model/facts';
import { numberOf } from '@/lib/model/hash';
import { SYSTEM_TABLES, type Columns, type SystemTable } from '@/lib/model/system-tables';
import { typedColumns } from '@/lib/store/databricks/typed-columns';
import type { Row, StageSource, WriteSession } from '@/lib/store/engine';
import { pack } from '@/lib/store/packed';
import type { Splices } from '@/lib/store/statements';
import type { Batch } from './batch';
import { STAGED_HISTORY } from './sql/statement-texts';
import { STITCH_COLUMNS, stitchRow } from './stitch-rows';

/** A stage's rows wait until they fill several of a warehouse's statements. */
const CHARACTERS_AT_ONCE = 8_000_000;
/** What a row counts for beside its texts. */
const ROW_CHARACTERS = 100;

interface FactStage {
  columns: Columns;
  /** `flowSets` numbers each distinct array of flows. */
  rows(facts: Facts, flowSets: Map<Flow[], number>): Iterable<Row>;
}

/** As `gather-claims.sql` packs those of a catalog. */
function packedTags(tags: Tagging['tags']): string {
  const field = (text: string | null): string => (text ?? '').replaceAll('\x1e', ' ').replaceAll('\x1f', ' ');
  const records = tags.map(({ column, name, value }) => pack([[column, name, value].map(field)]));
  return pack([...new Set(records)].sort().map((record) => [record]));
}

const FACT_STAGES: Record<string, FactStage> = {
  write: {
    columns: {
      flow_set: 'bigint',
      origin: 'string',
      scope: 'string',
      process: 'string',
      write_key: 'string',
      revision: 'bigint',
      run_id: 'string',
      statement_id: 'string',
      actor: 'string',
      first_seen: 'bigint',
      last_seen: 'bigint',
      replaces: 'boolean',
    },
    rows(facts, flowSets) {
      return facts.writes.map((write) => ({
        flow_set: flowSets.get(write.flows),
        origin: write.origin,
        scope: write.scope,
        process: write.process,
        revision: write.revision,
        replaces: write.replaces,
        actor: write.actor,
        write_key: write.key,
        run_id: write.runId,
        statement_id: write.statementId,
        first_seen: write.firstSeen,
        last_seen: write.lastSeen,
      }));
    },
  },
  flow: {
    columns: {
      flow_set: 'bigint',
      kind: 'string',
      source: 'string',
      source_column: 'string',
      target: 'string',
      target_column: 'string',
      transform: 'string',
      derivation_id: 'bigint',
    },
    *rows(_, flowSets) {
      for (const [flows, number] of flowSets)
        for (const { kind, source, sourceColumn, target, targetColumn, transform, derivation } of flows)
          yield {
            flow_set: number,
            kind,
            source,
            source_column: sourceColumn,
            target,
            target_column: targetColumn,
            transform,
            derivation_id: derivation ? numberOf(derivation) : null,
          };
    },
  },
  derivation: {
    columns: { id: 'bigint', body: 'string' },
    *rows(_, flowSets) {
      const seen = new Set<number>();
      for (const flows of flowSets.keys())
        for (const { derivation: body } of flows) {
          if (!body) continue;
          const id = numberOf(body);
          if (!seen.has(id)) yield { id, body };
          seen.add(id);
        }
    },
  },
  read: {
    columns: { origin: 'string', dataset: 'string', process: 'string', run_id: 'string', seen_at: 'bigint' },
    rows: ({ reads }) => reads.map((read) => ({ ...read, run_id: read.runId, seen_at: read.at })),
  },
  run: {
    columns: {
      process: 'string',
      run_id: 'string',
      started_at: 'bigint',
      last_seen: 'bigint',
      state: 'string',
    },
    rows: ({ runs }) =>
      runs.map((run) => ({ ...run, run_id: run.runId, started_at: run.startedAt, last_seen: run.lastSeen })),
  },
  alias: {
    columns: {
      evidence: 'string',
      node: 'string',
      same_as: 'string',
      column_name: 'string',
      same_as_column: 'string',
      seen_at: 'bigint',
    },
    rows: ({ aliases }) =>
      aliases.map((alias) => ({
        evidence: alias.evidence,
        node: alias.name,
        same_as: alias.sameAs,
        column_name: alias.column,
        same_as_column: alias.sameAsColumn,
        seen_at: alias.at,
      })),
  },
  stitch: { columns: STITCH_COLUMNS, rows: ({ stitches }) => stitches.map(stitchRow) },
  schema: {
    columns: {
      dataset: 'string',
      column_name: 'string',
      ordinal: 'bigint',
      data_type: 'string',
      comment: 'string',
      as_of: 'bigint',
    },
    *rows({ columns }) {
      for (const { dataset, column, position, type, comment, at } of columns)
        yield { dataset, column_name: column, ordinal: position, data_type: type, comment, as_of: at };
    },
  },
  attribute: {
    columns: { node: 'string', name: 'string', value: 'string', as_of: 'bigint' },
    *rows({ attributes, taggings }) {
      for (const { node, name, by, value, at } of attributes)
        yield { node, name: storedAttribute(name, by), value, as_of: at };
      for (const { dataset: node, by, tags, at } of taggings) {
        const ofTable = tags.filter(({ column }) => column === null);
        const ofColumns = tags.filter(({ column }) => column !== null);
        yield { node, name: storedAttribute('table_tags', by), value: packedTags(ofTable), as_of: at };
        yield { node, name: storedAttribute('column_tags', by), value: packedTags(ofColumns), as_of: at };
      }
    },
  },
  drop: {
    columns: { dataset: 'string', seen_at: 'bigint' },
    rows: ({ drops }) => drops.map(({ dataset, at }) => ({ dataset, seen_at: at })),
  },
  assertion: {
    columns: {
      dataset: 'string',
      process: 'string',
      run_id: 'string',
      name: 'string',
      column_name: 'string',
      outcome: 'string',
      checked_at: 'bigint',
    },
    rows: ({ assertions }) =>
      assertions.map((each) => ({
        ...each,
        run_id: each.runId,
        column_name: each.column,
        checked_at: each.at,
      })),
  },
};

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
