-- The runs that have gone on for more than a day, and their last report, of the processes with reports that a reading
-- of version :since up to :known_until lacks.
-- Grouping all runs would not fit in memory, so only those are grouped that one report shows may be long: OpenLineage
-- and dbt state a run's start each time, a timeline has unfinished slices of an hour, and an event log has instants.
WITH unread AS (
  SELECT id FROM node WHERE :since = 0
  UNION SELECT process_id FROM run WHERE :since > 0 AND version > :since
  UNION SELECT process_id FROM run WHERE :since > 0 AND last_seen > :known_until
)
SELECT process_id, run_id, min(started_at) AS began_at, max(last_seen) AS reported_at
FROM run SEMI JOIN (
  SELECT process_id, run_id FROM (
    SELECT * FROM run SEMI JOIN unread ON id = process_id
    WHERE last_seen - started_at > @one_hour / 2 AND (state = 'running' OR last_seen - started_at > @one_day)
    UNION ALL
    SELECT * FROM run
    SEMI JOIN (SELECT id FROM node SEMI JOIN unread USING (id) WHERE startswith(name, 'pipeline:')) pipelines ON id = process_id
    WHERE state = 'running'
  ) signs WHERE version <= :version AND last_seen <= :at
) suspected USING (process_id, run_id)
WHERE version <= :version AND last_seen <= :at
GROUP BY process_id, run_id HAVING max(last_seen) - min(started_at) > @one_day;
