-- The runs in {1} that have gone on for more than a day, and their last report.
SELECT process_id, run_id, min(started_at) AS began_at, max(last_seen) AS reported_at
FROM {1} WHERE version <= :version AND last_seen <= :at
GROUP BY process_id, run_id HAVING max(last_seen) - min(started_at) > @one_day
