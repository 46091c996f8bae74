export const DATASET_KINDS = [
  'table',
  'view',
  'materialized_view',
  'streaming_table',
  'metric_view',
  'volume',
  'path',
  'topic',
  'outside_table',
  'outside_view',
] as const;
const PROCESS_KINDS = ['job', 'pipeline', 'notebook', 'query', 'outside_job', 'declaration'] as const;
export const CONSUMER_KINDS = ['dashboard', 'alert', 'genie_space', 'model'] as const;
export const NODE_KINDS = [...DATASET_KINDS, ...PROCESS_KINDS, ...CONSUMER_KINDS] as const;

export type DatasetKind = (typeof DATASET_KINDS)[number];
export type NodeKind = (typeof NODE_KINDS)[number];

export type Role = 'dataset' | 'process' | 'consumer';

export function roleOf(kind: NodeKind): Role {
  if ((DATASET_KINDS as readonly string[]).includes(kind)) return 'dataset';
  return (PROCESS_KINDS as readonly string[]).includes(kind) ? 'process' : 'consumer';
}

/** Whether it has no rows of its own. A materialized view has. */
export function isView(kind: NodeKind): boolean {
  return kind === 'view' || kind === 'metric_view' || kind === 'outside_view';
}

/** Whether it is a dataset, and not one of Unity Catalog's tables or views. */
export function isOutside(kind: NodeKind): boolean {
  return (
    kind === 'path' ||
    kind === 'volume' ||
    kind === 'topic' ||
    kind === 'outside_table' ||
    kind === 'outside_view'
  );
}

export function nounOf(kind: NodeKind): string {
  return kind === 'genie_space' ? 'Genie space' : kind.replace('_', ' ');
}

export const EDGE_KINDS = ['direct', 'indirect', 'table', 'read'] as const;
export type EdgeKind = (typeof EDGE_KINDS)[number];

/** What a `direct` edge does to a value. A count passes none of its values on. */
export const VALUE_TRANSFORMS = ['copied', 'transformed', 'aggregated', 'counted', 'masked'] as const;
/** How an `indirect` edge uses a value. */
export const USES = ['join', 'filter', 'group', 'sort', 'window', 'condition'] as const;
export const TRANSFORMS = [...VALUE_TRANSFORMS, ...USES] as const;
export type Transform = (typeof TRANSFORMS)[number];

/** `sql` is a statement that ran; `code` is a file, definition or dashboard, which may never have. `dbt` is a
 * model's run, which says only that its table was written. */
export const ORIGINS = [
  'unity_catalog',
  'openlineage',
  'declared',
  'sql',
  'code',
  'dbt',
  'snowflake',
] as const;
export type Origin = (typeof ORIGINS)[number];

export const RUN_STATES = ['running', 'succeeded', 'failed', 'cancelled', 'skipped'] as const;
export type RunState = (typeof RUN_STATES)[number];

export const DIRECTIONS = ['up', 'down'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export const CHANGES = ['drop', 'rename', 'retype', 'values', 'failure'] as const;
export type Change = (typeof CHANGES)[number];

/** Worst first. */
export const SEVERITIES = ['breaks', 'changes', 'stale', 'possible'] as const;
export type Severity = (typeof SEVERITIES)[number];
