-- Points each node at the one that its best evidence says it is. `looseness` is 0 for the whole of that
-- dataset, 1 for a staging table of it, and 2 for a path under it.
CREATE OR REPLACE TABLE tmp_pointer @delta AS
WITH named AS (
  SELECT *, CASE WHEN contains(name, '__') THEN @staging_base(name) ELSE '' END AS serves FROM node
),
stored_at AS (
  SELECT e.node_id AS path_id, e.same_as AS table_id, n.serves <> '' AS staging, n.metastore, n.name, min(e.seen_at) AS seen_at
  FROM alias_evidence e JOIN named n ON n.id = e.same_as WHERE e.evidence = 'location'
  GROUP BY 1, 2, 3, 4, 5
),
-- The table that came to a location last gives it its name.
owner AS (
  SELECT path_id, table_id FROM (
    SELECT *, row_number() OVER (PARTITION BY path_id ORDER BY staging, seen_at DESC, metastore, name) AS place FROM stored_at
  ) ranked WHERE place = 1
),
ancestors AS (
  SELECT id, parts, substring_index(name, '/', parts) AS ancestor FROM (
    SELECT id, name, explode(sequence(1, size(split(name, '/')))) AS parts
    FROM node ANTI JOIN owner ON owner.path_id = node.id WHERE @is_path(name)
  ) prefixes
),
stated AS (
  SELECT node_id, same_as, evidence, CASE WHEN evidence = 'symlink' THEN min(seen_at) ELSE max(seen_at) END AS seen_at
  FROM alias_evidence WHERE evidence <> 'location' AND column_name IS NULL GROUP BY node_id, same_as, evidence
),
rewritten AS (
  SELECT scope_id, max(first_seen) AS first_seen FROM (
    SELECT scope_id, min(first_seen) AS first_seen
    FROM write_log SEMI JOIN stated s ON s.node_id = scope_id AND s.evidence = 'rename'
    GROUP BY scope_id, process_id, write_key
  ) writes GROUP BY scope_id
),
candidates AS (
  SELECT s.node_id, s.same_as, CASE s.evidence WHEN 'declared' THEN 1 WHEN 'rename' THEN 3 ELSE 4 END AS priority,
    s.seen_at AS recency, 0 AS looseness
  FROM stated s
  ANTI JOIN rewritten w ON w.scope_id = s.node_id AND s.evidence = 'rename' AND w.first_seen > s.seen_at
  UNION ALL
  -- A name declared to be several datasets at once points at one, and the others point at it.
  SELECT same_as, node_id, 1, -1, 0 FROM (
    SELECT s.*, rank() OVER (PARTITION BY node_id ORDER BY seen_at DESC) AS age,
      row_number() OVER (PARTITION BY node_id ORDER BY seen_at DESC, t.metastore, t.name) AS place
    FROM stated s JOIN node t ON t.id = s.same_as WHERE evidence = 'declared'
  ) declared WHERE age = 1 AND place > 1
  UNION ALL
  SELECT n.id, served.id, 2, 0, CASE WHEN contains(n.name, '__materialization_mat_') THEN 0 ELSE 1 END
  FROM named n JOIN node served ON served.metastore = n.metastore AND served.name = n.serves
  UNION ALL
  -- Older pipelines keep backing tables in a catalog of their own, and only lineage says which table each serves.
  SELECT n.id, served.id, 2, length(split_part(served.name, '.', 3)), 0
  FROM node n JOIN link l ON l.source_id = n.id JOIN node served ON served.id = l.target_id AND served.id <> n.id
  WHERE startswith(n.name, '__databricks_internal.')
    AND l.kind IN ('direct', 'table') AND (split_part(n.name, '.', 3) = split_part(served.name, '.', 3)
      OR endswith(regexp_replace(n.name, '_[0-9]+$', ''), '_' || split_part(served.name, '.', 3)))
  UNION ALL
  SELECT path_id, table_id, 5, 0, 0 FROM owner
  UNION ALL
  SELECT s.table_id, o.table_id, 5, s.seen_at, 0 FROM stored_at s JOIN owner o ON o.path_id = s.path_id
  UNION ALL
  SELECT a.id, o.table_id, 6, a.parts, 2
  FROM ancestors a JOIN node location ON location.name = a.ancestor JOIN owner o ON o.path_id = location.id
),
chosen AS (
  SELECT * FROM (
    SELECT c.*, row_number() OVER (PARTITION BY c.node_id ORDER BY c.priority, c.recency DESC, t.metastore, t.name) AS place
    FROM candidates c JOIN node t ON t.id = c.same_as
  ) ranked WHERE place = 1 AND same_as <> node_id
)
-- Where pointers form a ring, the node with the lowest `preference` names it.
SELECT n.id, coalesce(c.same_as, n.id) AS next_id, coalesce(c.looseness, 0) AS looseness,
  row_number() OVER (ORDER BY n.serves <> '', @is_path(n.name), c.recency, n.metastore, n.name) AS preference
FROM named n
LEFT JOIN chosen c ON c.node_id = n.id
SEMI JOIN (SELECT explode(array(node_id, same_as)) AS id FROM chosen) involved ON involved.id = n.id;
