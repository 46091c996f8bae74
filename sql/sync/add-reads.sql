-- Logs reads by day. A dataset's row is kept exact; a column's only says that it was read that day, and first when.
INSERT INTO read_log
WITH daily AS (
  SELECT dataset_id, column_id, process_id, CAST(floor(first_seen / @one_day) AS INT) AS day, actor, run_id, origin,
    min(first_seen) AS first_seen, max(last_seen) AS last_seen
  FROM (@staged_reads) staged
  GROUP BY 1, 2, 3, 4, 5, 6, 7
)
SELECT d.dataset_id, d.column_id, d.process_id, d.day, d.actor, d.run_id, d.origin, d.first_seen, d.last_seen, :version
FROM daily d
ANTI JOIN (SELECT * FROM read_log WHERE first_seen BETWEEN :window_start AND :window_end) o
  ON o.day = d.day AND o.dataset_id = d.dataset_id AND o.column_id = d.column_id AND o.process_id = d.process_id
  AND o.actor IS NOT DISTINCT FROM d.actor AND o.run_id IS NOT DISTINCT FROM d.run_id
  AND o.first_seen <= d.first_seen AND (o.last_seen >= d.last_seen OR d.column_id >= 0)
ORDER BY d.day, d.dataset_id;

-- Reads never end, so only those that are new, or earlier than was known, become edges. The columns that one
-- process first read at one time share a link. A link for each set ever read would grow with every ad hoc query.
CREATE OR REPLACE TABLE tmp_read @delta AS
WITH earliest AS (
  SELECT dataset_id, column_id, process_id, through_view, min(first_seen) AS first_seen
  FROM (@staged_reads) staged GROUP BY dataset_id, column_id, process_id, through_view
),
known_links AS (
  SELECT l.id, l.source_id, l.target_id, l.has_columns, l.through_view, s.valid_from
  FROM link l
  JOIN span s ON s.link_id = l.id AND s.scope_id = -1
  SEMI JOIN earliest r ON r.dataset_id = l.source_id AND r.process_id = l.target_id
),
known AS (
  SELECT source_id, -1 AS column_id, target_id, through_view, valid_from FROM known_links WHERE NOT has_columns
  UNION ALL
  SELECT l.source_id, e.source_column, l.target_id, l.through_view, l.valid_from
  FROM edge e JOIN known_links l ON l.id = e.link_id
)
SELECT r.*, CAST(@next_id(link) - 1
  + dense_rank() OVER (ORDER BY r.dataset_id, r.process_id, r.through_view, r.column_id >= 0, r.first_seen) AS INT) AS link_id
FROM earliest r
ANTI JOIN known k ON k.source_id = r.dataset_id AND k.column_id = r.column_id AND k.target_id = r.process_id
  AND k.through_view = r.through_view AND k.valid_from <= r.first_seen;

INSERT INTO link
SELECT DISTINCT link_id, dataset_id, process_id, 'read', column_id >= 0, through_view, first_seen, :version FROM tmp_read;

INSERT INTO edge SELECT link_id, column_id, -1, NULL, :version FROM tmp_read WHERE column_id >= 0;

INSERT INTO span SELECT DISTINCT -1, link_id, process_id, first_seen, @open_end, :version, CAST(NULL AS INT) FROM tmp_read;
