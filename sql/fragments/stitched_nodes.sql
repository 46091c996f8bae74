-- The nodes that a rule or merge has joined to another, as of a version.
SELECT node_id, via, same_as, by_rule, renames FROM (
  SELECT *, row_number() OVER (PARTITION BY node_id ORDER BY version DESC) AS age FROM stitched WHERE version <= :version
) latest WHERE age = 1 AND via >= 0
