-- The batch's observed reads: a row for the dataset, and one for each column.
SELECT source_id AS dataset_id, -1 AS column_id, process_id, through_view, actor, run_id, origin, first_seen, last_seen
FROM tmp_stated WHERE scope_id IS NULL
UNION ALL
SELECT s.source_id, c.id, s.process_id, s.through_view, s.actor, NULL, s.origin, s.first_seen, s.last_seen
FROM tmp_edge e
JOIN tmp_stated s ON s.group_key = e.read_key
JOIN tmp_column c ON c.dataset_id = e.source_id AND c.stated = e.source_column
