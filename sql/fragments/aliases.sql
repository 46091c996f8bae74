-- The nodes that are another node, as of a version.
SELECT node_id, same_as, part FROM (
  SELECT node_id, max_by(same_as, version) AS same_as, max_by(part, version) AS part
  FROM alias WHERE version <= :version GROUP BY node_id
) latest WHERE same_as <> node_id
