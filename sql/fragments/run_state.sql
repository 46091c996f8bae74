-- A job's or pipeline's `result_state` as one of RUN_STATES.
CASE WHEN result_state IS NULL THEN 'running'
  WHEN upper(result_state) IN ('SUCCEEDED', 'COMPLETED') THEN 'succeeded'
  WHEN upper(result_state) IN ('CANCELLED', 'CANCELED') THEN 'cancelled'
  WHEN upper(result_state) IN ('SKIPPED', 'BLOCKED') THEN 'skipped'
  ELSE 'failed' END
