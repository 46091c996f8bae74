-- What the logs say of runs, for a pruning.
SELECT process_id, coalesce(run_id, write_key) AS run_id, first_seen, last_seen, 'running' AS state,
  CAST(NULL AS STRING) AS full_refresh, @is_stated(origin) AS is_stated, false AS reported
FROM write_log WHERE first_seen <= :horizon AND NOT @is_folded(write_key)
UNION ALL
SELECT process_id, run_id, first_seen, last_seen, 'running', NULL, false, false
FROM read_log WHERE run_id IS NOT NULL AND first_seen <= :horizon
UNION ALL
SELECT process_id, run_id, started_at, last_seen, state, full_refresh, false, true FROM run
