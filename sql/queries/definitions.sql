-- The definition that the node :name had at :at, and the next few.
WITH defined AS (
  SELECT a.as_of, a.value FROM attribute a JOIN node n ON n.id = a.node_id
  WHERE n.name = :name AND a.name = 'definition' AND a.version <= :version
)
SELECT as_of, value FROM defined
WHERE as_of >= (SELECT coalesce(max(as_of), 0) FROM defined WHERE as_of <= :at)
ORDER BY as_of LIMIT 20;
