-- Drops, creations and complete listings. A DROP statement and its lineage row may arrive in either order.
INSERT INTO lifecycle
WITH stated AS (
  SELECT n.id AS node_id, c.name AS event, c.as_of AS happened_at FROM tmp_claim c @named(n, c, node) WHERE c.topic = 'lifecycle'
  UNION
  SELECT scope_id, 'dropped', last_seen FROM write_log
  SEMI JOIN (
    SELECT statement_id FROM statement WHERE started_at >= :window_start AND type = 'DROP' AND NOT failed
  ) drops USING (statement_id)
  WHERE last_seen BETWEEN :window_start AND :window_end
)
SELECT node_id, event, happened_at, NULL, NULL, :version FROM stated ANTI JOIN lifecycle USING (node_id, event, happened_at);
