-- What each process reads to write a dataset, at any time in the window. A view is worked out when it is read.
CREATE OR REPLACE TABLE tmp_feed @delta AS
WITH aliases AS (@aliases)
SELECT DISTINCT coalesce(t.same_as, l.target_id) AS dataset_id, s.process_id, coalesce(a.same_as, l.source_id) AS source_id,
  v.node_id IS NOT NULL AS is_view
FROM span s JOIN link l ON l.id = s.link_id
LEFT JOIN aliases t ON t.node_id = l.target_id
LEFT JOIN aliases a ON a.node_id = l.source_id
LEFT JOIN (SELECT DISTINCT node_id FROM attribute WHERE name = 'kind' AND value IN ('view', 'metric_view', 'outside_view')) v
  ON v.node_id = l.target_id
WHERE s.retired IS NULL AND s.scope_id >= 0 AND s.valid_to > :horizon AND l.source_id <> l.target_id;

-- Provenance asks what each source was when it was read, and so on up. It gets from the window to before the cut
-- through a write that no other followed for long, so the times that it will ask about are traced from those.
CREATE OR REPLACE TABLE tmp_read_time @delta AS
SELECT DISTINCT coalesce(a.same_as, scope_id) AS dataset_id, last_seen AS read_at, 0 AS depth FROM (
  SELECT *, lead(first_seen, 1, :horizon) OVER (PARTITION BY scope_id, process_id ORDER BY last_seen) AS resumed FROM (
    SELECT scope_id, process_id, min(first_seen) AS first_seen, max(last_seen) AS last_seen FROM write_log
    WHERE first_seen <= :horizon GROUP BY scope_id, process_id, floor(last_seen / :long_pause)
  ) stretches
) paused LEFT JOIN (@aliases) a ON a.node_id = scope_id
WHERE resumed >= :cut AND resumed - last_seen > :long_pause;

-- One level further up.
INSERT INTO tmp_read_time
WITH asked AS (
  SELECT dataset_id, process_id, read_at FROM tmp_read_time
  JOIN (SELECT DISTINCT dataset_id, process_id FROM tmp_feed) writers USING (dataset_id) WHERE depth = :depth
),
timeline AS (
  SELECT dataset_id, process_id, first_seen AS happened_at, last_seen FROM (
    SELECT coalesce(a.same_as, w.scope_id) AS dataset_id, w.process_id, w.first_seen, w.last_seen
    FROM write_log w LEFT JOIN (@aliases) a ON a.node_id = w.scope_id WHERE w.first_seen <= :horizon
  ) written SEMI JOIN asked USING (dataset_id, process_id)
  UNION ALL
  SELECT dataset_id, process_id, read_at, NULL FROM asked
),
answered AS (
  SELECT DISTINCT dataset_id, process_id, happened_at AS read_at, least(coalesce(latest, happened_at), happened_at) AS written FROM (
    SELECT *, max(last_seen) OVER (PARTITION BY dataset_id, process_id ORDER BY happened_at) AS latest FROM timeline
  ) dated WHERE last_seen IS NULL
)
SELECT dataset_id, read_at, :depth + 1 FROM (
  SELECT DISTINCT f.source_id AS dataset_id, CASE WHEN f.is_view THEN a.read_at ELSE a.written END AS read_at
  FROM answered a JOIN tmp_feed f ON f.dataset_id = a.dataset_id AND f.process_id = a.process_id
) found ANTI JOIN tmp_read_time USING (dataset_id, read_at);

SELECT count(*) AS found FROM tmp_read_time WHERE depth = :depth;
