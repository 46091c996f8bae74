-- The scopes whose spans may have changed, each with the earliest time that can be affected.
CREATE OR REPLACE TABLE tmp_touched @delta AS
WITH aliases AS (@aliases),
moved AS (@moved_nodes),
recent AS (
  SELECT scope_id, process_id, run_id, statement_id, coalesce(run_id, write_key) AS family, first_seen, version
  FROM write_log WHERE last_seen BETWEEN :window_start AND :window_end
),
changed AS (
  SELECT scope_id, process_id, family FROM recent WHERE version = :version
  UNION ALL
  SELECT scope_id, process_id, family FROM recent
  SEMI JOIN (SELECT statement_id FROM statement WHERE version = :version) s USING (statement_id)
  UNION ALL
  SELECT scope_id, process_id, family FROM recent
  SEMI JOIN (SELECT process_id, run_id FROM run WHERE version = :version) r USING (process_id, run_id)
),
by_name AS (
  SELECT scope_id, first_seen AS since FROM recent SEMI JOIN changed USING (scope_id, process_id, family)
  UNION ALL
  SELECT node_id, @seen_before FROM lifecycle WHERE version = :version AND event IN ('created', 'recreated')
  UNION ALL
  -- Which paths a creation ends the edges into depends on who lay there, and when.
  SELECT l.node_id, @seen_before FROM lifecycle l
  SEMI JOIN (
    SELECT same_as FROM alias_evidence
    SEMI JOIN (SELECT node_id FROM alias_evidence WHERE version = :version AND evidence = 'location') fresh USING (node_id)
  ) located ON located.same_as = l.node_id
  WHERE event IN ('created', 'recreated')
  UNION ALL
  -- Writes that did not give their target's type were definitions, if it turns out to be a view.
  SELECT node_id, 0 FROM attribute WHERE name = 'kind' AND @is_defined(value) GROUP BY node_id HAVING min(version) = :version
  UNION ALL
  -- What a replacement spares depends on which of its sources are one dataset.
  SELECT target_id, 0 FROM link SEMI JOIN moved ON moved.node_id = source_id WHERE kind IN ('direct', 'indirect', 'table')
  UNION ALL
  SELECT scope_id, 0 FROM span
  SEMI JOIN (SELECT id FROM link SEMI JOIN moved ON moved.node_id = source_id WHERE kind = 'unpaired') l ON l.id = link_id
),
written_and_moved AS (
  SELECT node_id FROM moved SEMI JOIN link ON link.target_id = moved.node_id AND link.kind <> 'listed'
),
touched AS (
  SELECT coalesce(a.same_as, c.scope_id) AS scope_id, c.since FROM by_name c LEFT JOIN aliases a ON a.node_id = c.scope_id
  UNION ALL
  -- A node that moved leaves one timeline and joins another.
  SELECT explode(array(node_id, same_as)), 0 FROM alias SEMI JOIN written_and_moved USING (node_id)
)
-- A write to a table decides whether the write to its staging table, up to a day before, replaced it.
SELECT t.scope_id, min(t.since) - max(CASE WHEN s.same_as IS NULL THEN 0 ELSE @one_day END) AS since
FROM touched t LEFT JOIN (SELECT DISTINCT same_as FROM aliases WHERE part = 'staging') s ON s.same_as = t.scope_id
GROUP BY t.scope_id;
