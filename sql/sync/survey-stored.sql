-- What the batch has added, and so what must be derived again. One union, since planning a subquery for each
-- figure takes DuckDB longer than running them.
WITH figures (figure, amount) AS (
  SELECT 'writes', count(*) FROM write_log WHERE version = :version
  UNION ALL SELECT 'edges', count(*) FROM edge WHERE version = :version
  UNION ALL SELECT 'kinds', count(*) FROM attribute WHERE version = :version AND name = 'kind'
  UNION ALL SELECT 'columns', coalesce(max(id), -1) FROM dataset_column
  UNION ALL SELECT 'columns', -coalesce(max(id), -1) FROM dataset_column WHERE version < :version
  UNION ALL SELECT 'events', count(*) FROM lifecycle WHERE version = :version
  UNION ALL SELECT event, count(*) FROM lifecycle GROUP BY event
  UNION ALL SELECT 'absent', min(happened_at) FROM lifecycle WHERE version = :version AND event IN ('dropped', 'listed')
  UNION ALL SELECT 'identity', count(*) FROM node WHERE version = :version
  UNION ALL SELECT 'identity', count(*) FROM alias_evidence WHERE version = :version
  UNION ALL SELECT CASE WHEN version = :version THEN 'new_stitches' ELSE 'stitches' END, count(*) FROM stitch
  WHERE kind <> 'dismissal' GROUP BY 1
  -- A write to a renamed table's old name, or a backing table's first link, can change who is who.
  UNION ALL SELECT 'identity', count(*) FROM tmp_stated
  SEMI JOIN alias_evidence e ON e.node_id = scope_id AND e.evidence = 'rename'
  UNION ALL SELECT 'identity', count(*) FROM tmp_stated
  SEMI JOIN tmp_name n ON n.id = source_id AND startswith(n.name, '__databricks_internal.') WHERE supplies_link
)
SELECT @figure('writes') AS new_writes, @figure('edges') AS new_edges, @figure('kinds') AS new_kinds,
  @figure('columns') AS new_columns, @figure('events') AS new_events,
  -- A rule lets go of a name once that has a kind.
  @figure('identity') + @figure('new_stitches') + least(@figure('stitches'), @figure('kinds')) AS identity_changes,
  @figure('stitches') + @figure('new_stitches') AS stitches,
  @figure('dropped') AS drops, @figure('listed') AS listings,
  coalesce(min(CASE WHEN figure = 'absent' THEN amount END), @open_end) AS absent_from
FROM figures;
