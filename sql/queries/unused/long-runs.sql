-- The long runs of the processes with reports that a reading of version :since up to :known_until lacks.
WITH runs AS (
  SELECT * FROM run WHERE :since = 0
  UNION ALL
  SELECT * FROM run SEMI JOIN (
    SELECT process_id FROM run WHERE version > :since UNION SELECT process_id FROM run WHERE last_seen > :known_until
  ) unread USING (process_id) WHERE :since > 0
)
@long_runs(runs);
