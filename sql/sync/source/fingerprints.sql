-- The nodes under a prefix whose definitions a sync has stored, with the fingerprint of each.
SELECT name, value FROM (
  SELECT n.name, a.value, row_number() OVER (PARTITION BY n.id ORDER BY a.as_of DESC, a.version DESC) AS age
  FROM attribute a JOIN node n ON n.id = a.node_id
  WHERE a.name = 'definition' AND a.version <= :version AND startswith(n.name, :prefix)
) ranked
WHERE age = 1 AND value <> '';
