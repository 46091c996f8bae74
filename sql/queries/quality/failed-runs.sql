-- Each failure of a run, and when its process next succeeded, be it by a repair of the same run.
-- The period's reports are no CTE, since DuckDB would copy millions of them.
WITH unread AS (@unread(process_id, run, last_seen)),
failed AS (
  SELECT process_id, run_id, last_seen, floor(last_seen / @one_day) AS day
  FROM (@period_rows(run, last_seen)) real_runs SEMI JOIN unread ON unread.id = process_id WHERE state = 'failed'
),
failures AS (
  SELECT process_id, run_id, min(started_at) AS started_at
  FROM (@period_rows(run, last_seen)) real_runs SEMI JOIN failed USING (process_id, run_id) GROUP BY 1, 2
),
-- Sorting every success would be most of the work. Away from failures, the first of each day is enough.
results AS (
  SELECT process_id, run_id, last_seen, CAST(NULL AS BIGINT) AS succeeded_at FROM failed
  UNION ALL
  SELECT s.process_id, NULL, min(last_seen), min(last_seen)
  FROM (
    SELECT process_id, last_seen, floor(last_seen / @one_day) AS day
    FROM (@period_rows(run, last_seen)) real_runs SEMI JOIN failed USING (process_id) WHERE state = 'succeeded'
  ) s LEFT JOIN (SELECT DISTINCT process_id, day FROM failed) bad ON bad.process_id = s.process_id AND bad.day = s.day
  GROUP BY s.process_id, s.day, CASE WHEN bad.day IS NOT NULL THEN last_seen END
),
followed AS (
  SELECT process_id, run_id, last_seen, min(succeeded_at) OVER (PARTITION BY process_id
    ORDER BY last_seen DESC, coalesce(succeeded_at, 0) ROWS UNBOUNDED PRECEDING) AS next_success
  FROM results
)
SELECT process_id, run_id, started_at, min(last_seen) AS failed_at, coalesce(next_success, @open_end) AS recovered_at
FROM followed JOIN failures USING (process_id, run_id)
GROUP BY process_id, run_id, started_at, next_success;
