-- The long runs of the processes with reports that a reading of version :since up to :known_until lacks.
WITH unread AS (
  SELECT id FROM node WHERE :since = 0
  UNION SELECT process_id FROM run WHERE :since > 0 AND version > :since
  UNION SELECT process_id FROM run WHERE :since > 0 AND last_seen > :known_until
)
@long_runs(unread);
