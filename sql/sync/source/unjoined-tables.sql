-- The tables of one catalog that no evidence yet joins to a name which starts with :outside.
SELECT t.name
FROM node t
ANTI JOIN (
  SELECT e.same_as FROM alias_evidence e JOIN node o ON o.id = e.node_id
  WHERE e.evidence = 'symlink' AND e.version <= :version AND startswith(o.name, :outside)
) joined ON joined.same_as = t.id
WHERE t.metastore = '' AND t.version <= :version AND startswith(t.name, :prefix);
