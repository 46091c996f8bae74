/** Each list of facts as the columns and rows of its stage. */
import { storedAttribute } from '@/lib/model/attributes';
import type { Facts, Flow, Tagging } from '@/lib/model/facts';
import { numberOf } from '@/lib/model/hash';
import type { Columns } from '@/lib/model/system-tables';
import type { Row } from '@/lib/store/engine';
import { pack } from '@/lib/store/packed';
import { STITCH_COLUMNS, stitchRow } from './stitch-rows';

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

export const FACT_STAGES: Record<string, FactStage> = {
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
