export const DEFAULT_RETENTION_DAYS = 400;
export const MIN_RETENTION_DAYS = 30;
export const MAX_RETENTION_DAYS = 36_500;

/** How far the logs stay whole before the horizon: quality looks back six weeks, and a write may take days. */
export const LOOK_BACK_DAYS = 50;

/**
 * A dataset with more writes than this is known to the audit of personal data in one to two times as many slices of
 * time, each taken for one long write. That bounds memory, and errs only towards a finding.
 */
export const WRITE_SLICES = 64;

/** How many runs of each process are kept however old they are. */
export const RUNS_KEPT = 50;
