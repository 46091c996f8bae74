-- Walks :levels levels from a frontier of columns. Databricks keeps no visited set and refuses a million rows,
-- so this recurses on (column, depth), never on paths, and the caller goes on from what is new.
-- The block comment is a hint for the DuckDB engine.
WITH RECURSIVE walk (column_id, depth) AS (
  SELECT CAST(id AS INT), 1 FROM (@ids(:frontier)) frontier
  UNION ALL
  SELECT DISTINCT far, depth + 1
  FROM (
    /* hash walk */
    SELECT e.link_id, e.@far AS far, w.depth FROM edge e JOIN walk w ON e.@near = w.column_id WHERE w.depth < :levels
  ) leaving
  SEMI JOIN (@holding_links) holding USING (link_id)
  WHERE far >= 0
)
@edges_leaving;
