-- The new links and their edges, in order, so that a query for a few links skips most of the table.
INSERT INTO link
SELECT link_id, source_id, target_id, kind, has_columns, through_view, digest, :version
FROM tmp_stated WHERE supplies_link ORDER BY link_id;

INSERT INTO edge
SELECT e.link_id, s.id, coalesce(t.id, -1), e.transform, :version
FROM tmp_edge e
JOIN tmp_column s ON s.dataset_id = e.source_id AND s.stated = e.source_column
LEFT JOIN tmp_column t ON t.dataset_id = e.target_id AND t.stated = e.target_column
WHERE e.link_id IS NOT NULL
ORDER BY e.link_id;
