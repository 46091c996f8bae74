/** The order of `sql/sync`, and when each file is needed. The app and the Workflows job both follow it. */
import { z } from 'zod';
import type { Parameters } from '@/lib/store/engine';

const count = z.number();

/** Queries of one row, whose columns become parameters and conditions of later steps. */
export const SURVEYS = {
  'first-metastore': z.object({ home_metastore: z.string() }),
  'survey-reports': z.object({
    first_statement: z.number(),
    last_statement: z.number(),
    first_run: z.number(),
    last_run: z.number(),
    first_check: z.number(),
    last_check: z.number(),
  }),
  'survey-stated': z.object({
    row_count: count,
    new_links: count,
    write_groups: count,
    read_groups: count,
    new_verdicts: count,
    alias_claims: count,
    lifecycle_claims: count,
    newest_event: z.number().nullable(),
    window_start: z.number(),
    window_end: z.number(),
  }),
  'survey-stored': z.object({
    new_writes: count,
    new_edges: count,
    new_columns: count,
    new_events: count,
    new_kinds: count,
    identity_changes: count,
    stitches: count,
    drops: count,
    listings: count,
    absent_from: z.number(),
  }),
  'survey-touched': z.object({ touched_scopes: count, touched_from: z.number().nullable() }),
} satisfies Record<string, z.ZodType<Parameters>>;

type Survey = keyof typeof SURVEYS;
type Finding = { [Name in Survey]: keyof z.infer<(typeof SURVEYS)[Name]> }[Survey];

/** A stage that the batch has, a figure of an earlier survey that is not 0, or a trait of the batch or store. */
export type Sign = `stage_${string}` | Finding | 'live' | 'lacks_home' | 'is_pruned';

/** It is met if each list has a sign that holds. */
export type Condition = Sign[][];

/** The texts of statements pass through Node, so the job skips the step that stages them. */
export type Step = ({ run: string } | { survey: Survey } | { stage: 'text' }) & { when?: Condition };

/** Parameters that say whether their condition is met. */
export const FLAGS: Record<string, Condition> = {
  all_table_tags: [['live'], ['stage_table_tags']],
  all_column_tags: [['live'], ['stage_column_tags']],
  all_column_masks: [['live'], ['stage_column_masks']],
  all_column_classes: [['live'], ['stage_data_classification']],
};

const EVENTS: Sign[] = ['stage_pipeline_events'];
const STATEMENTS: Sign[] = ['stage_query_history'];
const RUNS: Sign[] = ['stage_job_runs', 'stage_pipeline_updates', 'stage_run', ...EVENTS];
const CHECKS: Sign[] = ['stage_anomalies', 'stage_assertion', ...EVENTS];
const TIMELINE_CHANGED: Sign[] = [
  'new_writes',
  'new_events',
  'new_kinds',
  'identity_changes',
  'new_verdicts',
];

export const FOLD_STEPS: Step[] = [
  { run: 'read-pipeline-events', when: [EVENTS] },
  { run: 'group-rows' },
  { run: 'gather-claims' },
  { survey: 'first-metastore', when: [['lacks_home']] },
  { run: 'add-nodes' },
  { survey: 'survey-reports', when: [[...STATEMENTS, ...RUNS, ...CHECKS]] },
  { run: 'add-statements', when: [STATEMENTS] },
  { stage: 'text' },
  { run: 'add-texts', when: [['stage_text']] },
  {
    run: 'add-definitions',
    when: [
      ['stage_views', 'live'],
      ['stage_views', 'stage_tables'],
    ],
  },
  { run: 'add-runs', when: [RUNS] },
  { run: 'add-flows', when: [EVENTS] },
  { run: 'add-checks', when: [CHECKS] },
  { run: 'number-links' },

  { survey: 'survey-stated' },
  {
    run: 'add-columns',
    when: [['new_links', 'read_groups', 'stage_columns', 'stage_schema', 'stage_alias']],
  },
  { run: 'add-links', when: [['new_links']] },
  { run: 'add-derivations', when: [['new_links'], ['stage_derivation']] },
  { run: 'add-reads', when: [['read_groups']] },
  { run: 'match-folded-statements', when: [['is_pruned'], STATEMENTS] },
  { run: 'match-folded-writes', when: [['is_pruned'], ['write_groups']] },
  { run: 'add-writes', when: [['write_groups']] },
  { run: 'add-attributes' },
  { run: 'add-alias-evidence', when: [['alias_claims']] },
  { run: 'add-stitches', when: [['stage_stitch']] },
  { run: 'add-lifecycle', when: [['lifecycle_claims', 'write_groups', 'new_verdicts']] },

  { survey: 'survey-stored' },
  { run: 'derive-identity', when: [['identity_changes']] },
  { run: 'derive-stitches', when: [['identity_changes'], ['stitches']] },
  { run: 'derive-aliases', when: [['identity_changes']] },
  { run: 'restate-stitched', when: [['identity_changes'], ['stitches']] },
  { run: 'derive-recreations', when: [TIMELINE_CHANGED, ['drops']] },
  { run: 'find-touched', when: [TIMELINE_CHANGED] },
  { survey: 'survey-touched', when: [TIMELINE_CHANGED] },
  { run: 'derive-spans', when: [['touched_scopes']] },
  {
    run: 'derive-revivals',
    when: [
      [...TIMELINE_CHANGED, 'read_groups'],
      ['drops', 'listings'],
    ],
  },
];
