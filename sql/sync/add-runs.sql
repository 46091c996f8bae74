-- Keeps the reports on runs that are not stored yet.
INSERT INTO run
WITH staged AS (
  SELECT DISTINCT n.id AS process_id, r.run_id, coalesce(r.started_at, r.last_seen, 0) AS started_at,
    coalesce(r.last_seen, r.started_at, 0) AS last_seen, r.state, r.full_refresh
  FROM (@staged_runs) r JOIN tmp_name n ON n.mention = '/' || r.process
  WHERE r.run_id IS NOT NULL
)
SELECT s.process_id, s.run_id, s.started_at, s.last_seen, s.state, s.full_refresh, :version
FROM staged s
ANTI JOIN (SELECT * FROM run WHERE last_seen BETWEEN :first_run AND :last_run) o
  ON o.last_seen = s.last_seen AND o.process_id = s.process_id AND o.run_id = s.run_id AND o.started_at = s.started_at
  AND o.state = s.state AND o.full_refresh IS NOT DISTINCT FROM s.full_refresh
ORDER BY s.last_seen;
