/** What pruning does with each table of the store. Each query in sql/retention says what stays, and why. */

/** A table that loses rows, or in `write_log` has them folded. */
export interface Rule {
  table: string;
  /** The query in `sql/retention/rules` that gives the rows that go, if it is not named as the table. */
  query?: string;
  /** The columns by which those rows are matched. */
  keys: string[];
  /** Of facts, the column that is before the cut in every row that goes, so that an engine can skip the rest. */
  time?: string;
  /** A file of `sql/retention` that saves what must outlast the rows. */
  before?: string;
  /** For `superseded`, the columns that tell one series from another. */
  series?: string;
}

const expiring = (table: string, time: string): Rule => ({ table, query: 'expired', keys: [time] });

/** Thinned before the cut, in an order that leaves the store sound after each. */
export const FACT_RULES: Rule[] = [
  // Before its write, whose key then changes.
  { table: 'reading', keys: ['scope_id', 'process_id', 'write_key'] },
  {
    table: 'write_log',
    keys: 'scope_id process_id write_key revision first_seen last_seen links replaces origin run_id statement_id version'.split(
      ' ',
    ),
    time: 'last_seen',
    before: 'share-statements',
  },
  { table: 'replacement', query: 'retired', keys: ['retired'] },
  { table: 'span', query: 'retired', keys: ['retired'] },
  {
    table: 'read_log',
    keys: ['dataset_id', 'process_id', 'day'],
    time: 'first_seen',
    before: 'note-read-days',
  },
  { table: 'statement', keys: ['statement_id', 'started_at'], time: 'started_at' },
  { table: 'statement_text', query: 'statement', keys: ['statement_id', 'started_at'], time: 'started_at' },
  { table: 'text_table', query: 'sql_text', keys: ['text_id'] },
  { table: 'sql_text', keys: ['id'] },
  { table: 'run', keys: ['process_id', 'run_id', 'started_at', 'last_seen', 'state'], time: 'last_seen' },
  { table: 'run_event', keys: ['run_id', 'event_type', 'event_time', 'body_digest'], time: 'event_time' },
  { table: 'run_event_body', keys: ['digest'] },
  { table: 'check_result', keys: ['dataset_id', 'process_id', 'checked_at'], time: 'checked_at' },
  { table: 'flow_report', keys: ['process_id', 'reported_at'], time: 'reported_at' },
  { table: 'attribute', keys: ['node_id', 'name', 'as_of', 'value'], time: 'as_of' },
  { table: 'lifecycle', keys: ['node_id', 'event', 'happened_at', 'since'] },
  { table: 'batch', keys: ['version'] },
  // Not by the clock: a day that the ledger lacked would be read again, unless it is before the horizon.
  expiring('ledger', 'period'),
  expiring('reconciled_day', 'day'),
];

const superseded = (table: string, time: string, series: string): Rule => ({
  table,
  query: 'superseded',
  keys: [time, ...series.split(', ')],
  series,
});

/** Headwater's records of its own work, which go by the clock. The first key is the time. */
export const RECORD_RULES: Rule[] = [
  { table: 'source_status', keys: ['checked_at', 'source'] },
  { table: 'reading_mark', keys: ['read_to', 'reader'] },
  { table: 'unread_event', keys: ['kept_at', 'id', 'origin'] },
  superseded('work_log', 'ended_at', 'kind, outcome'),
  superseded('lag_sample', 'stored_at', 'source'),
  expiring('measurement', 'measured_at'),
];

/** The tables that pruning leaves alone, by why it may. */
export const UNPRUNED = {
  'grows with what is distinct, not with time': [
    'node',
    'dataset_column',
    'link',
    'edge',
    'derivation',
    'alias',
    'alias_evidence',
    'stitched',
    'flow_output',
    'tally',
  ],
  'is written by pruning, with a bit for each day': ['past_reads'],
  'grows only when someone acts, or a definition changes': ['view_definition', 'imported_listing'],
  'is a record that must last': [
    'decision',
    'stitch',
    'audit_log',
    'access_token',
    'token_revocation',
    'pruning',
  ],
  'is emptied by what uses it': ['inbox', 'sign_in_session', 'alert_record'],
  'has a few rows': [
    'schema_version',
    'store_label',
    'writer_lease',
    'sync_lease',
    'inbox_lease',
    'alert_lease',
    'replay',
  ],
};

export const STORE_TABLES: string[] = [
  ...[...FACT_RULES, ...RECORD_RULES].map(({ table }) => table),
  ...Object.values(UNPRUNED).flat(),
];
