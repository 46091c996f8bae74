-- The nodes with new marks, schemas, kinds, names or decisions since the version :since and the time :known_at.
SELECT node_id FROM attribute
WHERE (@is_mark(name) OR name IN ('columns', 'kind', 'spelling'))
  AND @has_come(as_of)
UNION
SELECT node_id FROM decision WHERE column_name IS NOT NULL AND @has_come(decided_at)
UNION
SELECT node_id FROM alias WHERE @is_new
UNION
SELECT node_id FROM alias_evidence WHERE column_name IS NOT NULL AND @is_new;
