-- Walks :levels levels from a frontier of columns. Databricks keeps no visited set and refuses a million rows,
-- so this recurses on (column, depth), never on paths, and the caller goes on from what is new.
WITH RECURSIVE walk (column_id, depth) AS (
  SELECT CAST(id AS INT), 1 FROM (@ids(:frontier)) frontier
  UNION ALL
  SELECT DISTINCT e.@far, w.depth + 1
  FROM walk w JOIN (@holding_edges) e ON e.@near = w.column_id
  WHERE w.depth < :levels AND e.@far >= 0
)
@edges_leaving;
